//! How an entry's search widens as it waits.

use std::str::FromStr;

use flagfall_game::Mode;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schedule {
    pub windows: Windows,
    /// When other regions open.
    pub world_after_ms: u32,
    /// When, in casual games only, any rating will do.
    pub anyone_after_ms: u32,
}

/// Rating windows, each with the wait after which it holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Windows(Vec<(u32, u32)>);

/// Whom an entry will take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reach {
    /// `None` for any rating.
    pub window: Option<u32>,
    pub world: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("write rating windows as POINTS@SECONDS, from second 0 and growing in both, such as {}", Windows::DEFAULT)]
pub struct InvalidWindows;

impl Windows {
    pub const DEFAULT: &str = "50@0,100@1,200@2,400@15";
}

impl FromStr for Windows {
    type Err = InvalidWindows;

    fn from_str(text: &str) -> Result<Self, InvalidWindows> {
        let step = |step: &str| {
            let (points, seconds) = step.split_once('@')?;
            let seconds = seconds.trim().parse::<f64>().ok().filter(|seconds| (0.0..=3_600.0).contains(seconds))?;
            Some(((seconds * 1_000.0) as u32, points.trim().parse().ok()?))
        };
        let steps: Vec<(u32, u32)> = text.split(',').map(step).collect::<Option<_>>().ok_or(InvalidWindows)?;
        let grows = steps.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 < pair[1].1);
        if steps[0].0 == 0 && grows { Ok(Self(steps)) } else { Err(InvalidWindows) }
    }
}

impl Default for Schedule {
    fn default() -> Self {
        let windows = Windows::DEFAULT.parse().expect("the default is valid");
        Self { windows, world_after_ms: 3_000, anyone_after_ms: 30_000 }
    }
}

impl Schedule {
    pub fn reach(&self, mode: Mode, waited_ms: u32) -> Reach {
        let takes_anyone = mode == Mode::Casual && waited_ms >= self.anyone_after_ms;
        let step = self.windows.0.iter().rfind(|&&(after_ms, _)| after_ms <= waited_ms);
        Reach { window: step.filter(|_| !takes_anyone).map(|step| step.1), world: waited_ms >= self.world_after_ms }
    }

    /// The waits at which a search may widen.
    pub(crate) fn steps_ms(&self) -> impl Iterator<Item = u32> {
        self.windows.0.iter().map(|step| step.0).chain([self.world_after_ms, self.anyone_after_ms])
    }
}

impl Reach {
    pub(crate) fn covers(self, gap: u32) -> bool {
        self.window.is_none_or(|window| gap <= window)
    }
}
