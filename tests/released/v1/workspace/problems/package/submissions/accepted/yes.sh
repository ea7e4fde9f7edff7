#!/bin/sh
echo yes
