#!/bin/sh
cat "$1"
read reply
[ "$reply" = ping ] && exit 42
exit 43
