use serde::Deserialize;

use super::Measurement;

/// The slowdown that is always put down to noise, beside twice the spreads of the two runs.
const NOISE_FLOOR: f64 = 0.05;

/// What is needed of a saved `clkit bench --json`. Users keep these files, so every schema stays readable.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    #[serde(rename = "schema")]
    _schema: Schema,
    device: SavedDevice,
    cases: Vec<SavedCase>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "u32")]
struct Schema;

impl TryFrom<u32> for Schema {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version == 1 { Ok(Self) } else { Err(format!("schema {version} needs a newer clkit")) }
    }
}

#[derive(Debug, Deserialize)]
struct SavedDevice {
    name: String,
}

#[derive(Debug, Deserialize)]
struct SavedCase {
    id: String,
    seconds: Option<f64>,
    spread: Option<f64>,
}

impl Baseline {
    /// The name of the device that it was measured on.
    pub fn device(&self) -> &str {
        &self.device.name
    }

    /// Whether it has a time for the case.
    pub fn has(&self, id: &str) -> bool {
        self.time_of(id).is_some()
    }

    /// Notes the saved time in `measurement`, and whether that is a regression or too noisy to tell.
    pub fn judge(&self, measurement: &mut Measurement) {
        let Some((before, spread)) = self.time_of(&measurement.id) else { return };
        let noise = NOISE_FLOOR + 2.0 * (spread + measurement.spread.unwrap_or_default());
        measurement.baseline_seconds = Some(before);
        measurement.regressed = measurement.seconds.is_some_and(|now| now > before * (1.0 + noise));
        let looks_slower = measurement.seconds.is_some_and(|now| now > before * (1.0 + NOISE_FLOOR));
        measurement.too_noisy = (measurement.too_noisy || looks_slower) && !measurement.regressed;
    }

    fn time_of(&self, id: &str) -> Option<(f64, f64)> {
        let saved = self.cases.iter().find(|case| case.id == id)?;
        Some((saved.seconds.filter(|&seconds| seconds > 0.0)?, saved.spread.unwrap_or_default()))
    }
}
