//! Plays a Talekiln world in a terminal or a pipe.
//!
//! It needs neither std nor an allocator. `system` has all that differs between platforms, and
//! `start` the two ways in.

#![no_std]
#![warn(missing_docs)]
#![cfg(any(unix, windows))]

mod console;
mod editor;
mod files;
mod input;
mod launch;
mod output;
mod screen;
mod session;

#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod system;

cfg_select! {
    all(feature = "bare", panic = "abort", target_os = "linux", target_arch = "x86_64", not(debug_assertions)) => {
        #[doc(hidden)]
        #[path = "start/bare.rs"]
        pub mod start;
    }
    _ => {
        extern crate std;
        #[doc(hidden)]
        #[path = "start/hosted.rs"]
        pub mod start;
        pub use start::{play, play_with};
    }
}

pub use launch::Options;
#[doc(hidden)]
pub use session::Director;
