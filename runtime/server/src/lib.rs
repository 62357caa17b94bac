//! Serves a shared world over the STAG protocol, on one thread that never waits for a client.

#![warn(missing_docs)]

mod connection;
mod listener;
mod save_file;
mod switchboard;
mod table;

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use talekiln_engine::World;

/// The port that is used unless another is given.
pub const PORT: u16 = 8888;
/// Follows every reply.
const END: &[u8] = b"\n\x04\n";

/// How a world is served.
#[derive(Clone, Debug, Parser)]
#[command(about = "Host this game for many players", long_about = None)]
pub struct ServeOptions {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = PORT)]
    pub port: u16,
    /// Listen here and not on loopback. Anyone who can reach it can play, under any name
    #[arg(long, value_name = "IP")]
    pub address: Option<IpAddr>,
    /// Keep the world in this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Fix what chance decides [default: from the clock]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// How many connections can be open; past it, the oldest is closed
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = clap::value_parser!(u16).range(1..))]
    pub connections: u16,
    /// How long a connection has to send its line and take its reply
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// How long a player can be away before a newcomer to a full world takes their seat
    #[arg(long, value_name = "SECONDS", default_value_t = 3600)]
    pub away: u32,
}

/// Serves a world that was baked with `players`, with options from the command line.
pub fn serve(world: &'static World) -> ExitCode {
    serve_with(world, &ServeOptions::parse())
}

/// Serves a world with these options. It returns only if the server cannot start or go on.
pub fn serve_with(world: &'static World, options: &ServeOptions) -> ExitCode {
    let served = table::Table::open(world, options).and_then(|table| {
        let listeners = listener::listen(options.address, options.port)?;
        switchboard::run(table, listeners, options)
            .map_err(|error| format!("the network failed: {error}"))
    });
    let Err(message) = served;
    log(&format!("error: {message}"));
    ExitCode::FAILURE
}

/// Unlike `eprintln!`, it does not stop the server when nobody is reading.
fn log(message: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{message}\n").as_bytes());
}

/// Whether it could end a reply early, or make a terminal do anything but show text.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
