//! Counts instructions a command, as the difference between two lengths of a loop. It needs valgrind.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::programs::run;

pub const SET_UP: &str = "get coin|give coin";
/// Ends in the state that it starts from.
pub const TOUR: &str = "look|examine guard|go east|get key|inventory|go south|open door|go south|unlock box|\
    open box|examine box|close box|lock box|go north|close door|drop key|get coin|go west|\
    look at silver coin|xyzzy";

/// Instructions, and bytes of output, a command.
pub fn measure(game: &[&Path], set_up: &str, commands: &str, folder: &Path) -> (usize, usize) {
    let count = |rounds: usize| {
        let mut input = String::new();
        for command in
            set_up.split('|').chain(std::iter::repeat_n(commands.split('|'), rounds).flatten())
        {
            writeln!(input, "{command}").unwrap();
        }
        let mut valgrind = Command::new("valgrind");
        // Compiling the world varies from run to run, so only playing is counted.
        valgrind.args([
            "--tool=callgrind",
            "--callgrind-out-file=/dev/null",
            "--toggle-collect=talekiln_terminal::session::run::<*>",
        ]);
        let output = run(valgrind.args(game).env("XDG_DATA_HOME", folder), input);
        let log = String::from_utf8_lossy(&output.stderr);
        let total = log
            .split_once("Collected : ")
            .and_then(|(_, rest)| rest.lines().next()?.parse::<usize>().ok());
        (
            total
                .filter(|&total| total > 0 && output.status.success())
                .unwrap_or_else(|| panic!("{log}")),
            output.stdout.len(),
        )
    };
    let (short, long, extra) = (count(2), count(12), 10 * commands.split('|').count());
    ((long.0 - short.0) / extra, (long.1 - short.1) / extra)
}
