//! Receives problems from the browser extension Competitive Companion, on loopback.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::examples::{LARGEST_JSON, Task};
use crate::model::Cancel;
use crate::model::units::show_size;
use crate::process::cannot_start;
use crate::text::clip;

/// The extension sends each problem to all of these, so any that is free will do.
const PORTS: [u16; 7] = [27121, 10043, 10045, 10042, 6174, 4244, 1327];
const EXTENSIONS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

const LARGEST_HEAD: usize = 16 * 1024;
const MOST_HEADERS: usize = 64;
const MOST_CONNECTIONS: usize = 64;
/// For a whole request. The extension itself gives up after half a second.
const PATIENCE: Duration = Duration::from_secs(10);
const CANCEL_CHECK: Duration = Duration::from_millis(50);

pub struct Listener {
    pub port: u16,
    received: Receiver<Received>,
}

/// The problems of one request, or why it was refused.
pub type Received = Result<Vec<Task>>;

struct Refusal {
    status: &'static str,
    cause: String,
}

impl Listener {
    pub fn open(port: Option<u16>) -> Result<Self> {
        let (port, sockets) = match port {
            Some(port) => bind(port).map_err(|error| {
                Error::from(error)
                    .context(format!("cannot listen on port {port}"))
                    .help("choose another, or leave --port out")
            })?,
            None => PORTS.into_iter().find_map(|port| bind(port).ok()).ok_or_else(|| {
                Error::new("every port that Competitive Companion sends to is taken")
                    .help("add one in the extension's settings, and give it with --port")
            })?,
        };
        let (sender, received) = mpsc::channel();
        for socket in sockets {
            let sender = Arc::new(sender.clone());
            thread::Builder::new()
                .spawn(move || accept(&socket, &sender))
                .map_err(cannot_start("a thread"))?;
        }
        Ok(Self { port, received })
    }

    /// `None` once it is interrupted, and has handed over all that it accepted.
    pub fn next(&self, cancel: &Cancel) -> Option<Received> {
        loop {
            if let Ok(received) = self.received.recv_timeout(CANCEL_CHECK) {
                return Some(received);
            }
            cancel.check().ok()?;
        }
    }
}

/// A browser may take `localhost` for either address, so no other tool must have either.
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let mut sockets = vec![TcpListener::bind((IpAddr::from(Ipv4Addr::LOCALHOST), port))?];
    let port = sockets[0].local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
        // The machine may have no IPv6.
        other => sockets.extend(other),
    }
    Ok((port, sockets))
}

/// Each connection has a thread, so that an idle one holds up no other.
fn accept(socket: &TcpListener, sender: &Arc<Sender<Received>>) {
    for stream in socket.incoming().flatten() {
        if Arc::strong_count(sender) <= MOST_CONNECTIONS {
            let sender = Arc::clone(sender);
            let _ = thread::Builder::new().spawn(move || serve(stream, &sender));
        }
    }
}

fn serve(stream: TcpStream, sender: &Sender<Received>) {
    let mut connection = Connection { stream, deadline: Instant::now() + PATIENCE };
    // Browsers open connections that they never use.
    let Ok(request) = read_request(&mut connection) else { return };
    let (status, received) = match request {
        Ok(tasks) => ("200 OK", Ok(tasks)),
        Err(Refusal { status, cause }) => {
            (status, Err(Error::new(cause).context("refused a request")))
        }
    };
    // First, so that a contest's problems stay in order, and none that was answered is lost.
    let _ = sender.send(received);
    let _ = write!(
        connection.stream,
        "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
    );
    // Closing with a body unread would reset the connection, and lose the answer.
    let _ = connection.stream.shutdown(Shutdown::Write);
    let _ = io::copy(&mut connection.take(2 * LARGEST_JSON), &mut io::sink());
}

struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, as it should be here.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

fn refuse<T>(status: &'static str, cause: impl ToString) -> Result<T, Refusal> {
    Err(Refusal { status, cause: cause.to_string() })
}

fn read_request(connection: &mut Connection) -> io::Result<Result<Vec<Task>, Refusal>> {
    let (mut bytes, mut piece) = (Vec::new(), [0; 4096]);
    let (head_length, admitted) = loop {
        match connection.read(&mut piece)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => bytes.extend(&piece[..length]),
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes) {
            Ok(httparse::Status::Complete(length)) => break (length, admit(&request)),
            Ok(httparse::Status::Partial) if bytes.len() < LARGEST_HEAD => {}
            _ => {
                return Ok(refuse(
                    "400 Bad Request",
                    "it is not HTTP, or its headers are too long",
                ));
            }
        }
    };
    let length = match admitted {
        Ok(length) => length,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let mut body = Vec::new();
    bytes[head_length..].chain(connection).take(length).read_to_end(&mut body)?;
    Ok(Task::all_in(&String::from_utf8_lossy(&body))
        .or_else(|error| refuse("400 Bad Request", error)))
}

/// The length of its body, unless a web page could have sent it.
///
/// A page's POST carries its origin, and can be JSON only after a preflight, which is never granted.
/// A page whose name was pointed at this machine needs none, and has that name as its host.
fn admit(request: &httparse::Request) -> Result<u64, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    if let Some(origin) =
        header("origin").filter(|it| !EXTENSIONS.iter().any(|ours| it.starts_with(ours)))
    {
        return refuse("403 Forbidden", format!("it came from the web page {}", clip(&origin, 60)));
    }
    let host = header("host").unwrap_or_default();
    let is_ours =
        |name| host.strip_prefix(name).is_some_and(|port| port.is_empty() || port.starts_with(':'));
    if !LOOPBACK_NAMES.into_iter().any(is_ours) {
        return refuse("403 Forbidden", "it is not addressed to localhost");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    if header("content-type").unwrap_or_default().split(';').next().map(str::trim)
        != Some("application/json")
    {
        return refuse("415 Unsupported Media Type", "its type is not application/json");
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=LARGEST_JSON) => Ok(length),
        Some(_) => refuse(
            "413 Content Too Large",
            format!("it is larger than {}", show_size(LARGEST_JSON)),
        ),
        None => refuse("411 Length Required", "it does not state its length"),
    }
}
