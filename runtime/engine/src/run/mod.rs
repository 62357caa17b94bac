//! Carrying out actions and rules.

mod action;
mod eval;
mod hooks;
mod piles;
mod scope;
mod travel;
mod turn;
