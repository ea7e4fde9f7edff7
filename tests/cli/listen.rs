//! `judge import --listen`, against requests as a browser sends them for the extension and for pages.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, ChildStdout};

use rustix::process::Signal;

use crate::import::task;
use crate::support::{Outcome, SUM, Workspace, signal, workspace};

struct Listening {
    child: Option<Child>,
    stdout: BufReader<ChildStdout>,
    port: u16,
}

impl Listening {
    fn start(here: &Workspace, flags: &str) -> Self {
        let mut child = here.command(&format!("import --listen --port 0 {flags}")).spawn().unwrap();
        let (mut stdout, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut line).unwrap();
        let port = line.split([':', ';']).nth(1).unwrap().parse().unwrap();
        Self { child: Some(child), stdout, port }
    }

    /// What Chromium makes of the extension's `fetch`.
    fn request(&self, body: &str) -> String {
        format!(
            "POST / HTTP/1.1\r\nHost: localhost:{}\r\nConnection: keep-alive\r\nContent-Length: {}\r\n\
             Content-Type: application/json\r\nAccept: */*\r\nOrigin: chrome-extension://abcdefgh\r\n\
             Sec-Fetch-Site: none\r\nSec-Fetch-Mode: cors\r\n\r\n{body}",
            self.port,
            body.len()
        )
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// The status of the answer, which never lets a page read it.
    fn send(&self, request: &str) -> u16 {
        let (mut stream, mut answer) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(!answer.contains("Access-Control"), "{answer}");
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn stop(mut self) -> Outcome {
        let child = self.child.take().unwrap();
        signal(&child, Signal::INT);
        let mut outcome = Outcome::from(child.wait_with_output().unwrap());
        self.stdout.read_to_string(&mut outcome.stdout).unwrap();
        outcome.exits(130)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[test]
fn a_contest_arrives_problem_by_problem_past_an_idle_connection() {
    let here = workspace();
    let listening = Listening::start(&here, "--language rust");
    let _idle = listening.connect();
    for (name, origin) in [("A. 더하기", "chrome-extension"), ("B. Add", "moz-extension")] {
        let mut problem =
            task(name, &format!("https://codeforces.com/contest/1/problem/{}", &name[..1]));
        problem["batch"]["size"] = 2.into();
        assert_eq!(
            listening
                .send(&listening.request(&problem.to_string()).replace("chrome-extension", origin)),
            200
        );
    }
    let outcome = listening.stop().says("next: judge run submissions/b-add.rs");
    here.shell(&outcome.line_after("next:")).exits(1).says("a-더하기").says("wrong answer");
    here.write("b-add.sh", SUM).run_with("b-add.sh").gives(&["AC"]);
    assert!(here.read("problems/b-add/problem.toml").contains("time = \"1500ms\""));
}

#[test]
fn what_a_web_page_could_send_is_refused() {
    let here = workspace();
    let listening = Listening::start(&here, "");
    let good = listening.request(&task("A. Add", "https://example.org/a").to_string());
    let no_origin = good.replace("Origin: chrome-extension://abcdefgh\r\n", "");
    for (request, status) in [
        (good.replace("chrome-extension://abcdefgh", "https://example.org"), 403),
        (good.replace("chrome-extension://abcdefgh", "http://localhost:8000"), 403),
        (good.replace("chrome-extension://abcdefgh", "null"), 403),
        (no_origin.replace("Host: localhost", "Host: localhost.example.org"), 403),
        (no_origin.replace("application/json", "text/plain; application/json"), 415),
        (no_origin.replace("POST", "OPTIONS"), 405),
        (no_origin.replace("POST", "GET"), 405),
        (good.replace("Content-Length: ", "Content-Length: 99999999"), 413),
        (good.replace("Content-Length", "Other"), 411),
        (good.replace("*/*", &"a".repeat(40_000)), 400),
        (listening.request("{\"name\": 1}"), 400),
    ] {
        assert_eq!(listening.send(&request), status, "{request:.300}");
    }
    assert!(!here.has("problems"));
    assert_eq!(listening.send(&no_origin), 200);
    listening
        .stop()
        .says("it came from the web page https://example.org")
        .says("wrote problems/a-add");
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_alone() {
    let here = workspace();
    let listening = Listening::start(&here, "");
    let tables = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    let port = format!(":{:04X}", listening.port);
    let listeners = tables
        .iter()
        .flat_map(|table| table.lines())
        .filter(|line| line.split_whitespace().nth(3) == Some("0A"));
    let addresses: Vec<_> =
        listeners.filter_map(|line| line.split_whitespace().nth(1)?.strip_suffix(&port)).collect();
    assert!(addresses.contains(&"0100007F"), "{addresses:?}");
    assert!(addresses.iter().all(|address| address.contains('1')), "{addresses:?}");
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    workspace()
        .judge(&format!("import --listen --port {port}"))
        .exits(2)
        .says("cannot listen on port");
}
