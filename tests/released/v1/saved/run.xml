<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="judge" tests="26" failures="12" errors="0" skipped="5" time="0.105">
 <testsuite name="submissions/one/answer.dash" tests="1" failures="0" errors="0" skipped="0" time="0.008" package="answer">
  <testcase name="1" classname="submissions/one/answer.dash" time="0.008"/>
 </testsuite>
 <testsuite name="submissions/one/echo.sh" tests="1" failures="0" errors="0" skipped="0" time="0.020" package="echo">
  <testcase name="1" classname="submissions/one/echo.sh" time="0.020"/>
 </testsuite>
 <testsuite name="submissions/one/even.sh" tests="1" failures="0" errors="0" skipped="0" time="0.002" package="even">
  <testcase name="1" classname="submissions/one/even.sh" time="0.002"/>
 </testsuite>
 <testsuite name="submissions/one/package.sh" tests="1" failures="0" errors="0" skipped="0" time="0.004" package="package">
  <testcase name="sample/1" classname="submissions/one/package.sh" time="0.004"/>
 </testsuite>
 <testsuite name="submissions/one/sum.shl" tests="4" failures="0" errors="0" skipped="0" time="0.016" package="sum">
  <testcase name="sample/1" classname="submissions/one/sum.shl" time="0.004"/>
  <testcase name="random/7" classname="submissions/one/sum.shl" time="0.004"/>
  <testcase name="random/8" classname="submissions/one/sum.shl" time="0.006"/>
  <testcase name="secret/1" classname="submissions/one/sum.shl" time="0.002"/>
 </testsuite>
 <testsuite name="submissions/three/sum.sh" tests="4" failures="4" errors="0" skipped="0" time="0.012" package="sum">
  <testcase name="sample/1" classname="submissions/three/sum.sh" time="0.003">
   <failure message="the output differs at line 1" type="WA">input
  1 2
- expected  + got
  1   - 3
        (no output)
hint: it printed no output at all; is the answer printed, and flushed?
again: judge run submissions/three/sum.sh --case sample/1</failure>
  </testcase>
  <testcase name="random/7" classname="submissions/three/sum.sh" time="0.002">
   <failure message="the output differs at line 1" type="WA">input
  7 -5
- expected  + got
  1   - 2
        (no output)
hint: it printed no output at all; is the answer printed, and flushed?
again: judge run submissions/three/sum.sh --case random/7</failure>
  </testcase>
  <testcase name="random/8" classname="submissions/three/sum.sh" time="0.005">
   <failure message="the output differs at line 1" type="WA">input
  8 -5
- expected  + got
  1   - 3
        (no output)
hint: it printed no output at all; is the answer printed, and flushed?
again: judge run submissions/three/sum.sh --case random/8</failure>
  </testcase>
  <testcase name="secret/1" classname="submissions/three/sum.sh" time="0.002">
   <failure message="wrong answer on a hidden case" type="WA">wrong answer on a hidden case
again: judge run submissions/three/sum.sh --case secret/1</failure>
  </testcase>
 </testsuite>
 <testsuite name="submissions/three/sum.shl" tests="5" failures="1" errors="0" skipped="4" time="0.000" package="sum">
  <testcase name="build" classname="submissions/three/sum.shl" time="0.000">
   <failure message="submissions/three/sum.shl: 2: Syntax error: Unterminated quoted string" type="CE">submissions/three/sum.shl: 2: Syntax error: Unterminated quoted string
  help: close the quote</failure>
  </testcase>
  <testcase name="sample/1" classname="submissions/three/sum.shl" time="0.000">
   <skipped message="skipped"></skipped>
  </testcase>
  <testcase name="random/7" classname="submissions/three/sum.shl" time="0.000">
   <skipped message="skipped"></skipped>
  </testcase>
  <testcase name="random/8" classname="submissions/three/sum.shl" time="0.000">
   <skipped message="skipped"></skipped>
  </testcase>
  <testcase name="secret/1" classname="submissions/three/sum.shl" time="0.000">
   <skipped message="skipped"></skipped>
  </testcase>
 </testsuite>
 <testsuite name="submissions/two/1000.sh" tests="4" failures="3" errors="0" skipped="0" time="0.017" package="sum">
  <testcase name="sample/1" classname="submissions/two/1000.sh" time="0.004"/>
  <testcase name="random/7" classname="submissions/two/1000.sh" time="0.006">
   <failure message="the output differs at line 1" type="WA">input
  7 -5
- expected  + got
  1   - 2
    1 + 12
standard error
  adding
again: judge run submissions/two/1000.sh --case random/7</failure>
  </testcase>
  <testcase name="random/8" classname="submissions/two/1000.sh" time="0.003">
   <failure message="the output differs at line 1" type="WA">input
  8 -5
- expected  + got
  1   - 3
    1 + 13
standard error
  adding
again: judge run submissions/two/1000.sh --case random/8</failure>
  </testcase>
  <testcase name="secret/1" classname="submissions/two/1000.sh" time="0.003">
   <failure message="wrong answer on a hidden case" type="WA">wrong answer on a hidden case
again: judge run submissions/two/1000.sh --case secret/1</failure>
  </testcase>
 </testsuite>
 <testsuite name="submissions/two/answer.shl" tests="1" failures="1" errors="0" skipped="0" time="0.006" package="answer">
  <testcase name="1" classname="submissions/two/answer.shl" time="0.006">
   <failure message="the value differs" type="WA">the value differs
- expected  + got
  1   - 42
    1 + 41
debug output
  thinking
again: judge run submissions/two/answer.shl --case 1</failure>
  </testcase>
 </testsuite>
 <testsuite name="submissions/two/echo.sh" tests="1" failures="1" errors="0" skipped="0" time="0.014" package="echo">
  <testcase name="1" classname="submissions/two/echo.sh" time="0.014">
   <failure message="interactor: it rejected the answer" type="WA">interactor: it rejected the answer
input
  ping
conversation (&gt; program, &lt; interactor)
  &lt; ping
  &gt; pong
again: judge run submissions/two/echo.sh --case 1</failure>
  </testcase>
 </testsuite>
 <testsuite name="submissions/two/even.sh" tests="1" failures="1" errors="0" skipped="0" time="0.003" package="even">
  <testcase name="1" classname="submissions/two/even.sh" time="0.003">
   <failure message="checker: it is odd" type="WA">checker: it is odd
input
  1
output
  3
again: judge run submissions/two/even.sh --case 1</failure>
  </testcase>
 </testsuite>
 <testsuite name="submissions/two/package.sh" tests="1" failures="1" errors="0" skipped="0" time="0.004" package="package">
  <testcase name="sample/1" classname="submissions/two/package.sh" time="0.004">
   <failure message="it ended with exit code 3" type="RE">it ended with exit code 3
input
  1
again: judge run submissions/two/package.sh --case sample/1</failure>
  </testcase>
 </testsuite>
 <testsuite name="judge" tests="1" failures="0" errors="0" skipped="1" time="0.000" package="judge">
  <testcase name="submissions/three/notes.sh" classname="judge" time="0.000">
   <skipped message="its path names no problem">its path names no problem</skipped>
  </testcase>
 </testsuite>
</testsuites>
