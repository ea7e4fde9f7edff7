#!/bin/sh
read line
echo $line
