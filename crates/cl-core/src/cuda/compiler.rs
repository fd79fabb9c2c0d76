//! NVIDIA's OpenCL, as the compiler of a card's PTX.

use opencl_sys::{CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_SLOT_ID_NV, CL_DEVICE_UUID_KHR};

use super::driver::Facts;
use crate::{Device, Error, Program, Queue, Result, Source, quirks};

/// Whether the OpenCL device is that card. The two drivers may list the cards in different orders.
pub(super) fn is_same_card(device: &Device, card: &Facts) -> bool {
    let query = device.query();
    let pci_address = [CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_SLOT_ID_NV].map(|part| query.value(part).ok());
    quirks::accepts_ptx(device.info())
        && match query.value::<[u8; 16]>(CL_DEVICE_UUID_KHR) {
            Ok(uuid) => uuid == card.uuid,
            Err(_) => pci_address == card.pci_address.map(Some),
        }
}

/// The OpenCL device that compiles for a card. Finding it makes no context.
pub(super) fn device_for(card: &Facts) -> Result<Device> {
    let why_none = Device::why_no_nvidia()?;
    let devices = Device::all().unwrap_or_default();
    // A partition of a card can have an identity of its own in one driver only. Its like compiles the same PTX.
    let alike =
        || devices.iter().find(|device| quirks::accepts_ptx(device.info()) && card.name.starts_with(device.name()));
    let found = devices.iter().find(|device| is_same_card(device, card)).or_else(alike);
    found.cloned().ok_or_else(|| Error::no_card(why_none.unwrap_or("NVIDIA's OpenCL driver does not list the card")))
}

/// A queue to compile on. Its context takes hundreds of MiB of the card, which come back when it is dropped.
pub(super) fn open(card: &Facts) -> Result<Queue> {
    Queue::passing(&device_for(card)?)
        .map_err(|error| Error::Cuda { action: "start the compiler", reason: error.to_string() })
}

pub(super) fn compile(queue: &Queue, source: &Source) -> Result<String> {
    let binary = Program::build(queue, source)?.binary()?;
    Ok(String::from_utf8_lossy(&binary).trim_end_matches('\0').to_owned())
}
