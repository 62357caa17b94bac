//! How many commands a second the server answers, beside a loop that only accepts and replies.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::time::Instant;

use talekiln_tests::programs::{program, root};
use talekiln_tests::server::{Server, name};

const LINES: [&str; 8] = [
    "look",
    "get rope",
    "inv",
    "goto smokehouse",
    "stroke the cat",
    "goto quay",
    "drop rope",
    "health",
];
const COMMANDS: usize = 2000;
const ROUNDS: usize = 7;

fn bare_loop() -> std::io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    eprintln!("Listening on {}", listener.local_addr()?);
    for stream in listener.incoming() {
        let mut stream = stream?;
        let _ = stream.read(&mut [0; 256])?;
        stream.write_all(b"Done.\n\x04\n")?;
    }
    Ok(())
}

fn rate(server: &Server, players: usize) -> f64 {
    let start = Instant::now();
    for nth in 0..COMMANDS {
        server.ask(format!("{}: {}", name(nth * 7 % players), LINES[nth % LINES.len()]));
    }
    COMMANDS as f64 / start.elapsed().as_secs_f64()
}

fn main() -> std::io::Result<()> {
    if std::env::args().any(|argument| argument == "--port") {
        return bare_loop();
    }
    let (talekiln, folder) = (program("talekiln"), tempfile::tempdir()?);
    let serve = |game: &str| {
        let mut command = Command::new(&talekiln);
        command.arg("serve").arg(root().join("games").join(game));
        command
    };
    let mut saving = serve("salt-marsh");
    saving.arg("--save").arg(folder.path().join("save"));
    let mut cases = [
        ("A loop that only accepts and replies", Command::new(std::env::current_exe()?), 1),
        ("Salt Marsh, one player", serve("salt-marsh"), 1),
        ("Salt Marsh, 1,000 players", serve("salt-marsh"), 1000),
        ("Little Cave, 1,000 players", serve("little-cave"), 1000),
        ("Salt Marsh, one player, with --save", saving, 1),
    ]
    .map(|(label, mut command, players)| {
        (label, Server::start(&mut command).expect("a server"), players, vec![])
    });
    // In turn, so that a busy moment falls on all alike.
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(|(_, server, players, rates)| rates.push(rate(server, *players)));
    }
    for (label, server, _, mut rates) in cases {
        rates.sort_by(f64::total_cmp);
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("").trim();
        println!("{label:40} {:6.0} a second, at most {peak} resident", rates[ROUNDS / 2]);
    }
    Ok(())
}
