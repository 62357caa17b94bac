//! What the solver may spend, and how it is getting on.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub struct Budget {
    pub(crate) started: Instant,
    pub(crate) time: Duration,
    /// In bytes, for the states that a search keeps.
    pub(crate) memory: usize,
    pub(crate) seed: u32,
    stage: Mutex<&'static str>,
    states: AtomicUsize,
}

impl Budget {
    /// The clock starts now. The game is played with this seed.
    pub fn new(time: Duration, memory: usize, seed: u32) -> Self {
        Self {
            started: Instant::now(),
            time,
            memory,
            seed,
            stage: Mutex::new("reading the rules"),
            states: 0.into(),
        }
    }

    /// What the solver is doing, and how many states it has looked at. Any thread may ask.
    pub fn progress(&self) -> (&'static str, usize) {
        (*self.stage.lock().expect("no thread panics"), self.states.load(Ordering::Relaxed))
    }

    pub(crate) fn begin(&self, stage: &'static str) {
        *self.stage.lock().expect("no thread panics") = stage;
    }

    pub(crate) fn count_state(&self) {
        self.states.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn is_late(&self) -> bool {
        self.started.elapsed() >= self.time
    }

    /// When this share of the time that is left will have gone.
    pub(crate) fn deadline(&self, share: f64) -> Instant {
        Instant::now() + self.time.saturating_sub(self.started.elapsed()).mul_f64(share)
    }
}
