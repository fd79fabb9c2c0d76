//! The parent's side: it keeps a child going, and says how one failed.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail};
use cl_suite::check::{DeviceSummary, Options, Outcome, Status};
use cl_suite::{CaseId, Set};
use tempfile::TempDir;

use super::{CHILD_COMMAND, REPLY_MARK, Reply, Request, drivers};
use crate::terminal;

/// How long a child gets to end by itself, once it has no more to say.
const GRACE: Duration = Duration::from_secs(2);

/// The driver returned an error, crashed or hung.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct DriverFailure {
    status: Status,
    message: String,
    /// Runs of a burn-in that began after the first.
    repeats: u64,
    is_for_want_of_devices: bool,
}

impl DriverFailure {
    fn ended_the_child(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self { status: Status::Crashed | Status::TimedOut, .. }))
    }

    /// Whether the error is that the machine has no device at all.
    pub(crate) fn is_for_want_of_devices(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self { is_for_want_of_devices: true, .. }))
    }

    /// The outcome of the case that it stopped; any other error is handed on.
    pub(crate) fn outcome(error: anyhow::Error, id: &str, started: Instant) -> Result<Outcome> {
        let Self { status, message, repeats, .. } = error.downcast()?;
        Ok(Outcome { runs: repeats + 1, ..Outcome::stopped(id, status, message, started.elapsed()) })
    }
}

/// Keeps a child going, and starts a new one after anything has gone wrong.
pub(crate) struct Supervisor {
    timeout: Duration,
    worker: Option<Worker>,
    /// The only drivers that children may load, if some are left out.
    drivers: Option<TempDir>,
}

impl Supervisor {
    /// `timeout` is how long a child may stay silent.
    pub(crate) fn new(timeout: Duration) -> Self {
        Self { timeout, worker: None, drivers: None }
    }

    /// If a driver crashes or hangs before it has listed its devices, says so and goes on without it.
    pub(crate) fn devices(&mut self, selector: &str) -> Result<Vec<DeviceSummary>> {
        let listed = self.list_devices(selector);
        let installed = drivers::installed();
        if !listed.as_ref().is_err_and(DriverFailure::ended_the_child) || installed.len() < 2 {
            return listed;
        }
        let mut sound = Vec::new();
        for driver in installed {
            self.drivers = Some(drivers::folder_of(&[&driver])?);
            match self.list_devices("all") {
                Err(error) if DriverFailure::ended_the_child(&error) => {
                    terminal::note(format_args!("note: the driver of {} is left out: {error}", driver.display()));
                }
                _ => sound.push(driver),
            }
            self.retire_child();
        }
        self.drivers = Some(drivers::folder_of(&sound)?);
        self.list_devices(selector)
    }

    fn list_devices(&mut self, selector: &str) -> Result<Vec<DeviceSummary>> {
        match self.ask(&Request::Devices { selector: selector.to_owned() })? {
            Reply::Devices(devices) => Ok(devices),
            Reply::NoDevices(message) => {
                Err(DriverFailure { status: Status::Failed, message, repeats: 0, is_for_want_of_devices: true }.into())
            }
            reply => bail!("unexpected {reply:?}"),
        }
    }

    pub(crate) fn cases(&mut self, device: Option<usize>, set: Set, filters: &[String]) -> Result<Vec<CaseId>> {
        match self.ask(&Request::Cases { device, set, filters: filters.to_vec() })? {
            Reply::Cases(cases) => Ok(cases),
            reply => bail!("unexpected {reply:?}"),
        }
    }

    pub(crate) fn run(&mut self, device: Option<usize>, id: &CaseId, options: Options) -> Result<Outcome> {
        let started = Instant::now();
        let outcome = match self.ask(&Request::Run { device, id: id.clone(), options }) {
            Ok(Reply::Outcome(outcome)) => outcome,
            Ok(reply) => bail!("unexpected {reply:?}"),
            Err(error) => DriverFailure::outcome(error, id.as_str(), started)?,
        };
        if outcome.status.is_failure() {
            // A fault can leave the driver unusable, or on a CPU device the heap damaged.
            self.retire_child();
        }
        Ok(outcome)
    }

    /// Gives whatever comes next a process of its own.
    pub(crate) fn retire_child(&mut self) {
        self.worker = None;
    }

    fn ask(&mut self, request: &Request) -> Result<Reply> {
        let mut worker = self.worker.take().map_or_else(|| Worker::start(self.drivers.as_ref()), Ok)?;
        worker.send(&serde_json::to_string(request)?);
        let mut repeats = 0;
        let (status, message) = loop {
            match worker.replies.recv_timeout(self.timeout) {
                Ok(Reply::Alive) => repeats += 1,
                Ok(Reply::DriverFailed(message)) => break (Status::Failed, message),
                Ok(Reply::WrongUsage(message)) => bail!(message),
                Ok(reply) => {
                    self.worker = Some(worker);
                    return Ok(reply);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    break (Status::Crashed, format!("the process that ran the driver died ({})", worker.end(GRACE)));
                }
                Err(RecvTimeoutError::Timeout) => {
                    worker.end(Duration::ZERO);
                    let waited = self.timeout.as_secs_f64();
                    break (
                        Status::TimedOut,
                        format!("no answer from the driver in {waited} s; --timeout allows more"),
                    );
                }
            }
        };
        Err(DriverFailure { status, message, repeats, is_for_want_of_devices: false }.into())
    }
}

struct Worker {
    child: Child,
    requests: Option<ChildStdin>,
    replies: Receiver<Reply>,
}

impl Worker {
    fn start(drivers: Option<&TempDir>) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.envs(drivers.map(|folder| (drivers::FOLDER_VARIABLE, folder.path())));
        command.arg(CHILD_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().context("cannot start a child process")?;
        let output = BufReader::new(child.stdout.take().context("the child process has no output")?);
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let parse =
                |line: Vec<u8>| serde_json::from_str(String::from_utf8_lossy(&line).split_once(REPLY_MARK)?.1).ok();
            output.split(b'\n').map_while(Result::ok).filter_map(parse).try_for_each(|reply| sender.send(reply).ok())
        });
        Ok(Self { requests: child.stdin.take(), child, replies })
    }

    fn send(&mut self, line: &str) {
        // This fails only if the child is dead, which its closed output reports.
        self.requests.take_if(|requests| writeln!(requests, "{line}").is_err());
    }

    /// Asks the child to end, kills it after `patience`, and says how it ended. It never waits without limit, since a
    /// process that is stuck in a GPU driver can outlast being killed.
    fn end(&mut self, patience: Duration) -> String {
        self.requests = None;
        let asked = Instant::now();
        while asked.elapsed() < patience + GRACE {
            if let Ok(Some(status)) = self.child.try_wait() {
                return status.to_string();
            }
            if asked.elapsed() >= patience {
                self.child.kill().ok();
            }
            thread::sleep(Duration::from_millis(2));
        }
        "it would not end".to_owned()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}
