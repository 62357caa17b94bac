//! Starting as an ordinary program, on std.

use core::sync::atomic::AtomicBool;
use std::boxed::Box;
use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;
use std::vec::Vec;

use talekiln_engine::{Tables, World};

use crate::launch::{Options, Process, launch};
use crate::session::Director;

/// Plays a world, with options from the command line. `memory` needs [`World::memory`] cells.
pub fn play(world: &'static World, memory: &mut [u16]) -> ExitCode {
    main_for_any(world, memory, None)
}

/// Plays a world with these options.
pub fn play_with(world: &'static World, memory: &mut [u16], options: Options) -> ExitCode {
    direct(world, memory, options, &mut ()).into()
}

/// It is not generic, so it is compiled here and only once.
pub fn main_for_any(world: &'static World, memory: &mut [u16], seed: Option<u32>) -> ExitCode {
    main(world, memory, seed)
}

pub fn main(world: impl Tables, memory: &mut [u16], seed: Option<u32>) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(OsString::into_encoded_bytes).collect();
    let options = Options { seed, plain: false }.read(arguments.iter().map(Vec::as_slice));
    options.map_or_else(|status| status, |options| direct(world, memory, options, &mut ())).into()
}

pub fn direct<W: Tables>(
    world: W,
    memory: &mut [u16],
    options: Options,
    director: &mut impl Director<W>,
) -> u8 {
    let variable = |name: &str| Some(&*std::env::var_os(name)?.into_encoded_bytes().leak());
    launch(world, memory, options, &Process { variable: &variable, catch_signals }, director)
}

fn catch_signals() -> &'static AtomicBool {
    let stopped: &Arc<AtomicBool> = Box::leak(Box::default());
    #[cfg(unix)]
    for signal in crate::system::STOP_SIGNALS.map(rustix::process::Signal::as_raw) {
        let _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(stopped));
        let _ = signal_hook::flag::register(signal, Arc::clone(stopped));
    }
    stopped
}
