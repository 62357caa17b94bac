//! Bakes a text adventure into a small, fast program. This is the one crate that a game needs.
//!
//! [`main!`] makes a whole program of a world. For a program of your own, [`world!`] gives a
//! constant [`World`]: [`play`] it in a terminal, or give a [`Game`] some memory and a [`Host`].

#![no_std]

mod program;

#[cfg(feature = "board")]
pub use talekiln_board as board;
#[cfg(feature = "build")]
pub use talekiln_compiler::{Recipe, build, build_game};
pub use talekiln_engine::*;
#[cfg(feature = "macro")]
#[doc(hidden)]
pub use talekiln_macros::game;
#[cfg(feature = "macro")]
pub use talekiln_macros::world;
#[cfg(feature = "memory")]
pub use talekiln_memory::{Memory, transcript};
#[cfg(feature = "server")]
pub use talekiln_server::{ServeOptions, serve, serve_with};
#[cfg(all(feature = "terminal", any(unix, windows)))]
pub use talekiln_terminal::*;
#[cfg(feature = "page")]
pub use talekiln_web::build_page;
#[cfg(all(feature = "game", target_family = "wasm"))]
#[doc(hidden)]
pub use talekiln_web::module;

/// The world that `talekiln::build` baked in this crate's build script.
#[macro_export]
macro_rules! built_world {
    () => {
        include!(concat!(env!("OUT_DIR"), "/world.rs"))
    };
}

/// Declares a type that stands for one static [`World`], as in `baked!(Cave = WORLD)`. A [`Game`]
/// of it is faster, and has only the code that the world uses.
#[macro_export]
macro_rules! baked {
    ($name:ident = $world:path $(, unrolled { $($start:literal: $($at:literal $op:ident),*;)* })?) => {
        #[derive(Clone, Copy)]
        struct $name;

        impl ::core::ops::Deref for $name {
            type Target = $crate::World;

            #[inline(always)]
            fn deref(&self) -> &$crate::World {
                &$world
            }
        }

        impl $crate::Tables for $name {
            const MAY_USE: $crate::tables::Uses = $world.uses;
            type Cells = [u16; $world.layout.before_journal()];

            $(
                #[inline]
                fn unrolled<C: $crate::tables::Call>(code: $crate::tables::Code) -> Option<fn(C) -> i32> {
                    use $crate::tables::Machine as _;
                    Some(match code.0 {
                        $($start => |call| call.run($start, #[inline(always)] |machine| {
                            $(if !machine.step::<{ $crate::tables::Op::$op as u8 }>($at) {
                                return;
                            })*
                        }),)*
                        _ => return None,
                    })
                }
            )?
        }
    };
}
