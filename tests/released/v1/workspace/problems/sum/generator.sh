#!/bin/sh
echo $(($1 % 100)) -$2
