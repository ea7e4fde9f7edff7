#!/bin/sh
read line
echo pong
