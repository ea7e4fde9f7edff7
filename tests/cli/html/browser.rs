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

pub struct Printout {
    /// The text of each, with single spaces.
    pub pages: Vec<String>,
    /// Of the first page, from 0 for black to 1.
    pub brightness: f64,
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
        it.visit(page);
        it
    }

    pub fn visit(&mut self, page: &Path) {
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        self.wait_until_at(page);
    }

    /// Goes back a step, which must lead to `page`.
    pub fn back_to(&mut self, page: &Path) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let before = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": before["id"] }));
        self.wait_until_at(page);
    }

    pub fn reload(&mut self) {
        self.eval("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.wait_across_pages("!window.isOld");
    }

    fn wait_until_at(&mut self, page: &Path) {
        self.wait_across_pages(&format!("decodeURI(location.pathname) === {page:?}"));
    }

    fn wait_across_pages(&mut self, condition: &str) {
        let there = format!("{condition} && document.readyState === 'complete'");
        // A call fails while one page gives way to the next.
        eventually(&there, || {
            let reply = self.send("Runtime.evaluate", json!({ "expression": there }));
            reply["result"]["result"]["value"] == true
        });
    }

    /// On A4, with backgrounds. Needs Poppler's tools.
    pub fn print(&mut self) -> Printout {
        let paper = json!({ "paperWidth": 8.27, "paperHeight": 11.69, "printBackground": true });
        let (pdf, dir) = (self.call("Page.printToPDF", paper), tempfile::tempdir().unwrap());
        std::fs::write(dir.path().join("pdf"), pdf["data"].as_str().unwrap()).unwrap();
        let through = |tool: &str| {
            let mut shell = Command::new("sh");
            let output = shell.args(["-c", &format!("base64 -d <pdf | {tool}")]).current_dir(&dir);
            output.output().unwrap().stdout
        };
        let text = String::from_utf8(through("pdftotext -layout - -")).unwrap();
        let spaced = |page: &str| Vec::from_iter(page.split_whitespace()).join(" ") + " ";
        let dots = through("pdftoppm -gray -r 20 -singlefile -");
        let brightness =
            dots.iter().map(|&dot| f64::from(dot) / 255.0).sum::<f64>() / dots.len() as f64;
        Printout { pages: text.split_terminator('\x0c').map(spaced).collect(), brightness }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.send(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn send(&mut self, method: &str, params: Value) -> Value {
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
            let reply: Value = serde_json::from_slice(&bytes).unwrap();
            match reply["method"].as_str() {
                Some("Network.requestWillBeSent") => {
                    self.requests.push(reply["params"]["request"]["url"].to_string())
                }
                Some("Runtime.exceptionThrown" | "Log.entryAdded") => {
                    self.errors.push(reply["params"].to_string())
                }
                _ if reply["id"] == self.calls => return reply,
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
