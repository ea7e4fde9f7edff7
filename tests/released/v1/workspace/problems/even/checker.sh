#!/bin/sh
[ $(($(cat "$2") % 2)) = 0 ] || { echo "it is odd" >&2; exit 1; }
