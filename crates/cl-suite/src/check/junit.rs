use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::report::Row;
use super::{Report, Status};

impl Report {
    /// The report as JUnit XML, one suite a device. A wrong result is a failure, a crash or a time-out is an error,
    /// and an unsupported case is skipped.
    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut report = quick_junit::Report::new("clkit check");
        for device in &self.devices {
            let mut suite = TestSuite::new(device.to_string());
            suite.add_test_cases(self.cases.iter().filter(|row| row.device_index == device.index).map(test_case));
            report.add_test_suite(suite);
        }
        report.to_string()
    }
}

fn test_case(Row { outcome, device_index, repeat, .. }: &Row) -> TestCase {
    let mut status = match outcome.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Unsupported => TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Crashed | Status::TimedOut => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if let Some(message) = &outcome.message {
        status.set_message(message.lines().next().unwrap_or_default());
        if let Some(command) = repeat {
            status.set_type(outcome.status.words().to_lowercase());
            status.set_description(format!("{message}\nRepeat it with: {command}"));
        }
    }
    let mut case = TestCase::new(&outcome.id, status);
    case.set_classname(format!("device{device_index}")).set_time(Duration::from_secs_f64(outcome.total_seconds));
    if !outcome.fallbacks.is_empty() {
        case.set_system_out(outcome.fallbacks.join("\n"));
    }
    case
}
