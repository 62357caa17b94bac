//! Plays a Talekiln world in a web page. `page/play.js` is the other half.

#![cfg_attr(not(feature = "page"), no_std)]

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod module;
#[cfg(feature = "page")]
mod page;

#[cfg(feature = "page")]
pub use page::{build_page, page};
