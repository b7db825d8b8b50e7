//! How many sockets one address, and one process, may hold.

use std::{collections::HashMap, net::IpAddr, sync::Arc};

use flagfall_api::{ApiError, Code, ErrorReason};
use parking_lot::Mutex;

/// Counts a process's sockets of one kind.
pub struct SocketLimits {
    per_address: usize,
    in_all: usize,
    open: Mutex<(usize, HashMap<IpAddr, usize>)>,
    gauge: metrics::Gauge,
}

/// One open socket's share of the limits.
pub struct SocketPermit {
    limits: Arc<SocketLimits>,
    address: Option<IpAddr>,
}

impl SocketLimits {
    pub fn new(kind: &'static str, per_address: usize, in_all: usize) -> Arc<Self> {
        Self::shown_on(metrics::gauge!("flagfall_sockets", "kind" => kind), per_address, in_all)
    }

    pub(crate) fn shown_on(gauge: metrics::Gauge, per_address: usize, in_all: usize) -> Arc<Self> {
        Arc::new(Self { per_address, in_all, open: Mutex::default(), gauge })
    }

    pub fn open(&self) -> usize {
        self.open.lock().0
    }

    /// Without an address, only the process's own limit counts.
    pub fn admit(self: &Arc<Self>, address: Option<IpAddr>) -> Result<SocketPermit, ApiError> {
        let (total, by_address) = &mut *self.open.lock();
        if *total >= self.in_all {
            return Err(
                ErrorReason::ServerBusy.because("This server has all the sockets that it can hold. Try again soon.")
            );
        }
        if let Some(address) = address {
            if by_address.get(&address).is_some_and(|&open| open >= self.per_address) {
                let message = format!("One address may have {} sockets. Close some first.", self.per_address);
                return Err(Code::RateLimited.because(message));
            }
            *by_address.entry(address).or_default() += 1;
        }
        *total += 1;
        self.gauge.set(*total as f64);
        Ok(SocketPermit { limits: self.clone(), address })
    }
}

impl SocketPermit {
    /// Stops counting this socket against its address.
    pub fn exempt(&mut self) {
        let by_address = &mut self.limits.open.lock().1;
        if let Some(address) = self.address.take()
            && let Some(open) = by_address.get_mut(&address)
        {
            *open -= 1;
            if *open == 0 {
                by_address.remove(&address);
            }
        }
    }
}

impl Drop for SocketPermit {
    fn drop(&mut self) {
        self.exempt();
        let total = &mut self.limits.open.lock().0;
        *total -= 1;
        self.limits.gauge.set(*total as f64);
    }
}
