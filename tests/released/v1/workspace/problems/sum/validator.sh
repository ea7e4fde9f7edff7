#!/bin/sh
grep -Eqx -e "-?[0-9]+ -?[0-9]+"
