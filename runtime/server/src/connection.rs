//! One client's visit: a line in, a reply out, and goodbye. Nothing here blocks.

use std::io::{ErrorKind, Read, Write};
use std::net::Shutdown;
use std::time::Instant;

use mio::net::TcpStream;
use talekiln_engine::LINE;

use crate::END;

/// How much of a flood is read and dropped, to let its sender see the refusal.
const MOST_DRAINED: usize = 1 << 20;

pub struct Connection {
    pub stream: TcpStream,
    pub deadline: Instant,
    pub is_watched: bool,
    stage: Stage,
    /// The line so far, or what is left of the reply.
    bytes: Vec<u8>,
    /// Closing with input unread resets the connection, which can destroy the reply.
    may_send_more: bool,
}

enum Stage {
    Reading,
    Asked,
    Writing,
    Draining(usize),
}

#[derive(PartialEq)]
pub enum Progress {
    Waiting,
    /// Its line is ready for [`Connection::answer`].
    Asked,
    Done,
}

impl Connection {
    pub fn new(stream: TcpStream, deadline: Instant) -> Self {
        Self {
            stream,
            deadline,
            is_watched: false,
            stage: Stage::Reading,
            bytes: vec![],
            may_send_more: true,
        }
    }

    /// Goes as far as the socket allows.
    pub fn advance(&mut self) -> Progress {
        loop {
            let step = match self.stage {
                Stage::Reading => self.read(),
                Stage::Asked => return Progress::Waiting,
                Stage::Writing => self.write(),
                Stage::Draining(drained) => self.stream.read(&mut [0; 4096]).map(|length| {
                    self.stage = Stage::Draining(drained + length);
                    (length == 0 || drained > MOST_DRAINED).then_some(Progress::Done)
                }),
            };
            match step.map_err(|error| error.kind()) {
                Ok(None) | Err(ErrorKind::Interrupted) => {}
                Ok(Some(progress)) => return progress,
                Err(ErrorKind::WouldBlock) => return Progress::Waiting,
                Err(_) => return Progress::Done,
            }
        }
    }

    fn read(&mut self) -> std::io::Result<Option<Progress>> {
        let mut buffer = [0; LINE + 2];
        let length = self.stream.read(&mut buffer)?;
        if length == 0 && self.bytes.is_empty() {
            return Ok(Some(Progress::Done));
        }
        let end = buffer[..length].iter().position(|byte| b"\r\n".contains(byte));
        let (line, rest) = buffer[..length].split_at(end.unwrap_or(length));
        self.bytes.extend_from_slice(line);
        self.may_send_more =
            length == buffer.len() || !(length == 0 || rest == b"\n" || rest == b"\r\n");
        let is_whole = length == 0 || end.is_some() || self.bytes.len() > LINE;
        if is_whole {
            self.stage = Stage::Asked;
        }
        Ok(is_whole.then_some(Progress::Asked))
    }

    fn write(&mut self) -> std::io::Result<Option<Progress>> {
        let written = self.stream.write(&self.bytes)?;
        self.bytes.drain(..written);
        if self.bytes.is_empty() && self.may_send_more {
            self.stream.shutdown(Shutdown::Write)?;
            (self.stage, self.bytes) = (Stage::Draining(0), vec![]);
            return Ok(None);
        }
        Ok(self.bytes.is_empty().then_some(Progress::Done))
    }

    /// Turns the line into its reply, which the next advance sends.
    pub fn answer(&mut self, reply_to: impl FnOnce(&[u8]) -> Vec<u8>) {
        self.bytes = reply_to(&self.bytes);
        self.bytes.truncate(self.bytes.trim_ascii_end().len());
        self.bytes.extend_from_slice(END);
        self.stage = Stage::Writing;
    }

    pub fn add_to_reply(&mut self, note: &str) {
        self.answer(|reply| [reply.trim_suffix(END), b"\n", note.as_bytes()].concat());
    }

    /// Closes it now. One that has not been answered is told why, if it can take that at once.
    pub fn turn_away(mut self, reason: &str) {
        if matches!(self.stage, Stage::Reading | Stage::Asked) {
            self.answer(|_| reason.into());
            self.advance();
        }
    }

    pub fn is_silent(&self) -> bool {
        self.bytes.is_empty()
    }
}
