//! A firmware image under QEMU, played a line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const RAM: (u32, usize) = (0x2000_0000, 16 << 10);
const PAINT: u8 = 0xA5;

pub struct Emulator {
    process: Child,
    port: UnixStream,
    folder: tempfile::TempDir,
}

impl Emulator {
    /// Gives it with the game's opening.
    pub fn start(target: &str, image: &Path) -> (Self, String) {
        Self::start_with(target, image, &[])
    }

    /// The same, with a log for [`Self::instructions`].
    pub fn traced(target: &str, image: &Path) -> Self {
        Self::start_with(target, image, &["-singlestep", "-d", "exec,nochain", "-D", "trace"]).0
    }

    fn start_with(target: &str, image: &Path, options: &[&str]) -> (Self, String) {
        let folder = tempfile::tempdir().expect("a folder");
        let mut qemu =
            Command::new(if target == "riscv" { "qemu-system-riscv32" } else { "qemu-system-arm" });
        std::fs::write(folder.path().join("paint"), [PAINT; RAM.1]).expect("a file");
        let paint = format!("loader,file=paint,addr={}", RAM.0);
        qemu.args(if target == "riscv" {
            ["-M", "virt", "-bios", "none"]
        } else {
            ["-M", "microbit", "-device", &paint]
        });
        qemu.args(options).args([
            "-display",
            "none",
            "-serial",
            "stdio",
            "-monitor",
            "unix:monitor,server,nowait",
            "-kernel",
        ]);
        let (port, theirs) = UnixStream::pair().expect("a pair of sockets");
        port.set_read_timeout(Some(Duration::from_secs(60))).expect("a time limit");
        let end = || Stdio::from(std::os::fd::OwnedFd::from(theirs.try_clone().expect("a copy")));
        let process = qemu
            .arg(image)
            .current_dir(&folder)
            .stdin(end())
            .stdout(end())
            .spawn()
            .expect("QEMU is installed");
        let mut emulator = Self { process, port, folder };
        let opening = emulator.send("");
        (emulator, opening)
    }

    /// Gives all that comes back, up to and including the next prompt.
    pub fn send(&mut self, keys: &str) -> String {
        self.port.write_all(keys.as_bytes()).expect("QEMU reads");
        let (mut text, mut byte) = (vec![], [0]);
        while !text.ends_with(b"\r\n\r\n> ") {
            self.port
                .read_exact(&mut byte)
                .unwrap_or_else(|_| panic!("no prompt after {}", text.escape_ascii()));
            text.extend(byte);
        }
        String::from_utf8(text).expect("UTF-8")
    }

    /// How many instructions it has run so far. Those of the board's own code are left out, since
    /// they include waiting for the port.
    pub fn instructions(&self) -> usize {
        let trace = BufReader::new(File::open(self.folder.path().join("trace")).expect("a trace"));
        trace.lines().map_while(Result::ok).filter(|line| !line.contains("talekiln_board")).count()
    }

    /// The most RAM that a micro:bit has used. All of the game is on the stack.
    pub fn peak_ram(&mut self) -> usize {
        let mut monitor =
            UnixStream::connect(self.folder.path().join("monitor")).expect("the monitor");
        writeln!(monitor, "memsave {} {} \"ram\"\ninfo status", RAM.0, RAM.1)
            .expect("the monitor reads");
        BufReader::new(monitor)
            .lines()
            .find(|line| line.as_ref().is_ok_and(|line| line.contains("VM status")));
        let ram = std::fs::read(self.folder.path().join("ram")).expect("a copy of the RAM");
        ram.iter().skip_while(|&&byte| byte == PAINT).count()
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
