//! The loop. Each round takes in what has arrived, plays it, saves once, and only then replies.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};

use crate::ServeOptions;
use crate::connection::{Connection, Progress};
use crate::table::Table;

/// A flood of new connections must leave time for those that are open.
const ACCEPTED_A_ROUND: usize = 64;
/// Files that are kept free for saving, once the system has run out.
const SPARE_FILES: usize = 8;

const BUSY: &str = "The server has too many connections, so nothing was done. Try again.";
const TOO_SLOW: &str = "That line took too long to arrive, so nothing was done.";
const UNSAVED: &str = "(The server could not save this.)";

struct Switchboard {
    poll: Poll,
    /// The oldest comes first, and so has the nearest deadline.
    open: BTreeMap<Token, Connection>,
    newest: Token,
    most_open: usize,
    timeout: Duration,
    asked: Vec<Token>,
}

pub fn run(
    mut table: Table,
    mut listeners: Vec<TcpListener>,
    options: &ServeOptions,
) -> io::Result<Infallible> {
    let mut board = Switchboard {
        poll: Poll::new()?,
        open: BTreeMap::new(),
        // The first tokens are the listeners'.
        newest: Token(listeners.len()),
        most_open: options.connections.into(),
        timeout: Duration::from_secs(options.timeout.into()),
        asked: vec![],
    };
    for (index, listener) in listeners.iter_mut().enumerate() {
        board.poll.registry().register(listener, Token(index), Interest::READABLE)?;
    }
    let (mut events, mut has_callers) = (Events::with_capacity(256), vec![false; listeners.len()]);
    loop {
        let deadline = board.open.values().next().map(|oldest| oldest.deadline);
        let wait = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let wait = if has_callers.contains(&true) { Some(Duration::ZERO) } else { wait };
        match board.poll.poll(&mut events, wait) {
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
        for event in &events {
            match has_callers.get_mut(event.token().0) {
                Some(has_callers) => *has_callers = true,
                None => board.advance(event.token()),
            }
        }
        for (listener, has_callers) in listeners.iter().zip(&mut has_callers) {
            *has_callers = *has_callers && board.accept(listener, &mut table);
        }
        board.reply(&mut table);
        board.expire();
    }
}

impl Switchboard {
    /// Says whether more may be waiting.
    fn accept(&mut self, listener: &TcpListener, table: &mut Table) -> bool {
        for _ in 0..ACCEPTED_A_ROUND {
            match listener.accept().map_err(|error| error.kind()) {
                Ok((stream, _)) => {
                    self.make_room(table);
                    self.newest.0 += 1;
                    self.open.insert(
                        self.newest,
                        Connection::new(stream, Instant::now() + self.timeout),
                    );
                    self.advance(self.newest);
                    // Only a save is worth gathering lines for.
                    if !table.has_save_file() {
                        self.reply(table);
                    }
                }
                Err(ErrorKind::WouldBlock) => return false,
                Err(
                    ErrorKind::Interrupted
                    | ErrorKind::ConnectionAborted
                    | ErrorKind::ConnectionReset,
                ) => {}
                // The process is out of files.
                Err(_) if self.open.len() > SPARE_FILES => {
                    self.most_open = self.open.len() - SPARE_FILES;
                    self.make_room(table);
                }
                Err(_) => return false,
            }
        }
        true
    }

    /// Refusing the newest would let silent clients lock everyone out.
    fn make_room(&mut self, table: &mut Table) {
        if self.open.len() >= self.most_open {
            self.reply(table);
        }
        while self.open.len() >= self.most_open
            && let Some((_, oldest)) = self.open.pop_first()
        {
            oldest.turn_away(BUSY);
        }
    }

    fn advance(&mut self, token: Token) {
        let Some(connection) = self.open.get_mut(&token) else { return };
        let is_over = match connection.advance() {
            Progress::Asked => return self.asked.push(token),
            // Most clients are served without ever being watched.
            Progress::Waiting if !std::mem::replace(&mut connection.is_watched, true) => {
                let both = Interest::READABLE | Interest::WRITABLE;
                self.poll.registry().register(&mut connection.stream, token, both).is_err()
            }
            progress => progress == Progress::Done,
        };
        if is_over {
            self.open.remove(&token);
        }
    }

    fn reply(&mut self, table: &mut Table) {
        if self.asked.is_empty() {
            return;
        }
        for token in &self.asked {
            if let Some(connection) = self.open.get_mut(token) {
                connection.answer(|line| table.play(line));
            }
        }
        let is_saved = table.save();
        for token in std::mem::take(&mut self.asked) {
            if let Some(connection) = self.open.get_mut(&token).filter(|_| !is_saved) {
                connection.add_to_reply(UNSAVED);
            }
            self.advance(token);
        }
    }

    fn expire(&mut self) {
        while let Some(oldest) = self.open.first_entry()
            && oldest.get().deadline <= Instant::now()
        {
            // The protocol gives nothing to a connection that sends nothing.
            if let Some(late) = Some(oldest.remove()).filter(|late| !late.is_silent()) {
                late.turn_away(TOO_SLOW);
            }
        }
    }
}
