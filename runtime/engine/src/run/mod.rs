//! Carrying out actions and rules.

mod action;
mod eval;
mod frame;
mod hooks;
mod piles;
mod pronouns;
mod scenes;
mod scope;
mod services;
mod step;
mod travel;
mod turn;
