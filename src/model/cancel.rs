use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Cancelled;

/// A request to stop, shared by the threads of one job.
#[derive(Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    inherited: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// A request that follows this one, and can also be made without affecting it.
    pub fn child(&self) -> Self {
        let inherited = self.inherited.iter().chain([&self.own]).cloned().collect();
        Self { own: Arc::default(), inherited }
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.own)
    }

    pub fn request(&self) {
        self.own.store(true, Ordering::SeqCst);
    }

    pub fn is_requested(&self) -> bool {
        self.inherited.iter().chain([&self.own]).any(|flag| flag.load(Ordering::SeqCst))
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_requested() { Err(Cancelled) } else { Ok(()) }
    }
}
