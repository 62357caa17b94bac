//! A server of our own on loopback, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

/// Dropping it kills the process.
pub struct Server {
    pub process: Child,
    pub port: u16,
}

impl Server {
    /// Gives what it said instead, if it does not start.
    pub fn start(command: &mut Command) -> Result<Self, String> {
        let mut process =
            command.args(["--port", "0"]).stderr(Stdio::piped()).spawn().expect("a server");
        let mut said = String::new();
        for line in
            BufReader::new(process.stderr.take().expect("a pipe")).lines().map_while(Result::ok)
        {
            if let Some(port) = line.strip_prefix("Listening on 127.0.0.1:") {
                return Ok(Self { process, port: port.parse().expect("a port") });
            }
            said += &line;
        }
        assert_eq!(process.wait().expect("a status").code(), Some(1));
        Err(said)
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).expect("the server is there")
    }

    pub fn ask(&self, line: impl AsRef<[u8]>) -> String {
        let mut stream = self.connect();
        stream.write_all(&[line.as_ref(), b"\n"].concat()).expect("the server reads");
        reply(stream).expect("a whole reply")
    }
}

/// Reads to the end. Gives none unless that is the one end marker.
pub fn reply(mut stream: TcpStream) -> Option<String> {
    let mut text = String::new();
    stream.read_to_string(&mut text).ok()?;
    text.strip_suffix("\n\x04\n").filter(|text| !text.contains('\x04')).map(str::to_owned)
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// A player's name, which can have no digits.
pub fn name(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}
