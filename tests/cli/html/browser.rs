//! Real Chromium, driven through its DevTools pipe with real mouse and key events.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::eventually;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage \
    --window-size=1280,900 --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// Every address that the page has asked for.
    pub requests: Vec<String>,
    /// Uncaught exceptions, and complaints such as those about the content security policy.
    pub errors: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"])
            .args(FLAGS.split_whitespace())
            .arg("--host-resolver-rules=MAP * ~NOTFOUND")
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let (session, calls, requests, errors) = Default::default();
        let mut it = Self { process, replies, session, calls, requests, errors, _profile: profile };

        let tab = it.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = json!({ "targetId": tab["targetId"], "flatten": true });
        it.session = Some(it.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Runtime", "Log", "Network"] {
            it.call(&format!("{domain}.enable"), json!({}));
        }
        it.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        it.wait_for("location.protocol === 'file:' && document.readyState === 'complete'");
        it
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        pipe.write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            match reply["method"].as_str() {
                Some("Network.requestWillBeSent") => {
                    self.requests.push(reply["params"]["request"]["url"].to_string())
                }
                Some("Runtime.exceptionThrown" | "Log.entryAdded") => {
                    self.errors.push(reply["params"].to_string())
                }
                _ if reply["id"] == self.calls => {
                    assert!(reply["error"].is_null(), "{method}: {reply}");
                    return reply["result"].take();
                }
                _ => {}
            }
        }
    }

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome["exceptionDetails"].is_null(), "{script}: {outcome} {:?}", self.errors);
        outcome["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        eventually(condition, || self.eval(condition) == true);
    }

    /// The text of each visible element that matches, with single spaces.
    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility())
                .map(it => it.innerText.trim().replace(/\\s+/g, ' '))"
        );
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    /// Clicks the first element that matches and whose text starts with `text`.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let mut event = self.eval(&format!(
            "{{ const it = [...document.querySelectorAll({selector:?})]
                    .find(it => it.textContent.startsWith({text:?}));
                it.scrollIntoView({{ block: 'center' }});
                const box = it.getBoundingClientRect();
                ({{ x: box.x + box.width / 2, y: box.y + box.height / 2, button: 'left', clickCount: 1 }}) }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            event["type"] = kind.into();
            self.call("Input.dispatchMouseEvent", event.clone());
        }
    }

    /// Presses keys, given by name with spaces between them.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "End" => (35, ""),
                "Home" => (36, ""),
                "ArrowLeft" => (37, ""),
                "ArrowUp" => (38, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                letter => (0, letter),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }
}

impl Drop for Browser {
    /// Chromium ends, with all of its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
