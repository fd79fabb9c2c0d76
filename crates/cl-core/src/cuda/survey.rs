//! Why a card that is there cannot be used.

use std::fs;
use std::path::Path;

use super::compiler;
use super::driver::{self, Facts};
use crate::{Error, PassedOver};

const PCI_DEVICES: &str = "/sys/bus/pci/devices";
const NVIDIA_VENDOR: &str = "0x10de";
const DISPLAY_CLASS: &str = "0x03";

/// The NVIDIA cards of this machine that our kernels cannot run on, each with the reason.
pub fn unusable_cards() -> Vec<PassedOver> {
    let passed_over = |name: String, error: Error| match error {
        Error::NoCard { reason } => PassedOver { name, reason },
        other => PassedOver { name, reason: other.to_string() },
    };
    let unusable = |ordinal| match Facts::of(ordinal) {
        Ok(card) => compiler::device_for(&card).err().map(|error| passed_over(card.name, error)),
        Err(error) => Some(passed_over(format!("NVIDIA card {ordinal}"), error)),
    };
    match driver::card_count() {
        Ok(count) => (0..count).filter_map(unusable).collect(),
        Err(error) => {
            let addresses = cards_on_the_bus(Path::new(PCI_DEVICES)).into_iter();
            addresses.map(|address| passed_over(format!("The NVIDIA card at {address}"), error.clone())).collect()
        }
    }
}

/// The addresses of the cards that Linux sees, whether or not they have a driver.
fn cards_on_the_bus(folder: &Path) -> Vec<String> {
    let is_card = |device: &fs::DirEntry| {
        let starts_with =
            |file, start| fs::read_to_string(device.path().join(file)).is_ok_and(|text| text.starts_with(start));
        starts_with("vendor", NVIDIA_VENDOR) && starts_with("class", DISPLAY_CLASS)
    };
    let devices = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut addresses: Vec<_> = devices.filter(is_card).map(|card| card.file_name().display().to_string()).collect();
    addresses.sort();
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_on_the_bus_is_told_from_its_audio_and_from_other_vendors() {
        let bus = tempfile::tempdir().unwrap();
        for (address, vendor, class) in [
            ("card", "0x10de\n", "0x030200\n"),
            ("audio", "0x10de\n", "0x040300\n"),
            ("intel", "0x8086\n", "0x030000\n"),
        ] {
            fs::create_dir(bus.path().join(address)).unwrap();
            fs::write(bus.path().join(address).join("vendor"), vendor).unwrap();
            fs::write(bus.path().join(address).join("class"), class).unwrap();
        }
        assert_eq!(cards_on_the_bus(bus.path()), ["card"]);
    }
}
