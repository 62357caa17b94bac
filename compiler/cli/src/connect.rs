//! `talekiln connect`: a client for any STAG server.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use talekiln_server::PORT;

use crate::Outcome;
use crate::output::{note, printable};

const PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_REPLY: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Connect {
    /// Your name in the game. Without it, a terminal asks, and piped lines are sent as they are
    name: Option<String>,
    /// The server's name or address
    #[arg(long, default_value = "localhost")]
    host: String,
    #[arg(long, value_name = "N", default_value_t = PORT)]
    port: u16,
}

impl Connect {
    pub fn run(self) -> Outcome {
        let is_typed = io::stdin().is_terminal();
        let mut lines = io::stdin().lock().split(b'\n');
        let mut read = |prompt: &str| -> io::Result<Option<String>> {
            if is_typed {
                write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush())?;
            }
            let line = lines.next().transpose()?;
            Ok(line.map(|line| String::from_utf8_lossy(&line).trim().to_owned()))
        };
        let name = match self.name.clone() {
            None if is_typed => read("Your name: ")?,
            name => name,
        };
        let prefix = name.map_or_default(|name| format!("{name}: "));
        let mut is_first = true;
        while let Some(line) = read(&format!("\n{prefix}"))? {
            match self.ask(&format!("{prefix}{line}\n")) {
                Ok(reply) => io::stdout().write_all(reply.as_bytes())?,
                Err(error) => {
                    let message =
                        format!("no reply from {} on port {}: {error}", self.host, self.port);
                    // A server that was there may be restarting.
                    if is_first || !is_typed {
                        return Err(message.into());
                    }
                    note!("{message}");
                }
            }
            is_first = false;
        }
        Ok(0)
    }

    fn ask(&self, line: &str) -> io::Result<String> {
        let mut stream = Err(io::ErrorKind::NotFound.into());
        for address in (self.host.as_str(), self.port).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let mut stream = stream?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(line.as_bytes())?;
        let mut reply = vec![];
        // The oldest servers send no end marker, and just close.
        if BufReader::new(stream.take(LONGEST_REPLY)).read_until(0x04, &mut reply)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let text = String::from_utf8_lossy(&reply).replace(['\r', '\x04'], "");
        Ok(format!("{}\n", printable(text.trim_end())))
    }
}
