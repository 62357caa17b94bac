//! Bakes a text adventure into a small, fast program. This is the one crate that a game needs.
//!
//! [`world!`] turns a world file into a constant [`World`], and [`play`] plays one in a terminal.
//! To play it anywhere else, give a [`Game`] some memory and a [`Host`].

#![no_std]

#[cfg(feature = "build")]
pub use talekiln_compiler::{Recipe, build};
pub use talekiln_engine::*;
#[cfg(feature = "macro")]
pub use talekiln_macros::world;
#[cfg(feature = "server")]
pub use talekiln_server::{ServeOptions, serve, serve_with};
#[cfg(feature = "terminal")]
pub use talekiln_terminal::{Options, play, play_with};

/// The world that `talekiln::build` baked in this crate's build script.
#[macro_export]
macro_rules! built_world {
    () => {
        include!(concat!(env!("OUT_DIR"), "/world.rs"))
    };
}
