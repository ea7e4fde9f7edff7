#!/bin/sh
read a b
echo "adding" >&2
echo $((a + ${b#-}))
