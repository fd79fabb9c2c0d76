//! The child's side, which alone calls the driver.

use std::collections::hash_map::{Entry, HashMap};
use std::process::ExitCode;
use std::sync::mpsc;
use std::{io, process, thread};

use anyhow::Result;
use cl_core::{Device, Queue, cuda};
use cl_suite::check::{self, DeviceSummary};

use super::{REPLY_MARK, Reply, Request};
use crate::{exit, terminal};

/// Answers requests until standard input closes.
pub(crate) fn serve() -> Result<ExitCode> {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        // The parent is gone. Leave now, even if the other thread is stuck in the driver.
        process::exit(0);
    });
    let mut queues = HashMap::new();
    for line in requests {
        let reply = answer(serde_json::from_str(&line)?, &mut queues).unwrap_or_else(|error| {
            let kind = if exit::blames_device(&error) { Reply::DriverFailed } else { Reply::WrongUsage };
            kind(format!("{error:#}"))
        });
        send(&reply)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn send(reply: &Reply) -> Result<()> {
    terminal::print(format!("{REPLY_MARK}{}", serde_json::to_string(reply)?))
}

fn answer(request: Request, queues: &mut HashMap<usize, Queue>) -> Result<Reply> {
    let mut queue_on = |index: usize| -> Result<Queue> {
        Ok(match queues.entry(index) {
            Entry::Occupied(open) => open.get().clone(),
            Entry::Vacant(new) => new.insert(Queue::on(&Device::select(&index.to_string())?)?).clone(),
        })
    };
    Ok(match request {
        Request::Devices { selector } => {
            cuda::unusable_cards().iter().for_each(|card| terminal::note(format_args!("note: {card}")));
            if let Err(error) = Device::all() {
                return Ok(Reply::NoDevices(error.to_string()));
            }
            let all = selector.trim().eq_ignore_ascii_case("all");
            let devices = if all { Device::all()? } else { vec![Device::select(&selector)?] };
            if all {
                Device::passed_over().iter().for_each(|device| terminal::note(format_args!("note: {device}")));
            }
            Reply::Devices(devices.iter().map(DeviceSummary::of).collect())
        }
        Request::Cases { device, set, filters } => Reply::Cases(match device {
            Some(device) => cl_suite::select(set, &queue_on(device)?, &filters)?,
            None => cl_suite::select_without_a_device(set, &filters)?,
        }),
        Request::Run { device, id, options } => {
            let queue = device.map(queue_on).transpose()?;
            Reply::Outcome(check::run_on(&id, queue.as_ref(), &options, || drop(send(&Reply::Alive)))?)
        }
    })
}
