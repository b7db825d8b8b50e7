//! Samples the CPU time and memory of the server's processes and of the tool's own.

use anyhow::{Result, ensure};

use crate::cluster::Process;
use crate::procfs;
use crate::results::Cost;

pub struct Meter {
    processes: Vec<Metered>,
}

struct Metered {
    pid: i32,
    cpu_ms_at_start: Option<u64>,
    cost: Cost,
}

impl Meter {
    /// Notes the servers' memory before there is any load.
    pub fn new(servers: &[Process]) -> Result<Self> {
        let mut meter = Self { processes: Vec::new() };
        for Process { name, role, pid, .. } in servers {
            ensure!(procfs::is_running(*pid), "{name} is not running on this machine as process {pid}");
            meter.add(name.clone(), role, *pid);
        }
        Ok(meter)
    }

    pub fn add_load_process(&mut self, name: String, pid: i32) {
        self.add(name, Cost::LOAD_ROLE, pid);
    }

    /// The first sample marks the start of the run.
    pub fn sample(&mut self) {
        for Metered { pid, cpu_ms_at_start, cost } in &mut self.processes {
            let usage = procfs::usage(*pid);
            match cpu_ms_at_start {
                None => *cpu_ms_at_start = Some(usage.cpu_ms),
                Some(at_start) => {
                    cost.cpu_ms = cost.cpu_ms.max(usage.cpu_ms.saturating_sub(*at_start));
                    cost.memory_kib.push(usage.memory_kib);
                }
            }
        }
    }

    pub fn costs(self) -> Vec<Cost> {
        self.processes.into_iter().map(|metered| metered.cost).collect()
    }

    fn add(&mut self, name: String, role: &str, pid: i32) {
        let idle_memory_kib = procfs::usage(pid).memory_kib;
        let cost = Cost { name, role: role.to_owned(), cpu_ms: 0, idle_memory_kib, memory_kib: Vec::new() };
        self.processes.push(Metered { pid, cpu_ms_at_start: None, cost });
    }
}
