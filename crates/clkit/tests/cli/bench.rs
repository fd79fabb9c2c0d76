use crate::support::Folder;

const CASE: &str = "add/f32/1000000";

/// Schema 1, with only the keys that it promises. Every later release must read it.
fn baseline(seconds: f64) -> String {
    format!(
        r#"{{"schema": 1, "device": {{"name": "Old", "kind": "gpu"}}, "cases": [{{"id": "{CASE}", "seconds": {seconds}}}]}}"#
    )
}

#[test]
fn the_figures_agree_and_the_output_serves_as_a_baseline() {
    let folder = Folder::new();
    let bench = folder.run(&format!("bench {CASE} --json --plot chart.svg")).exits(0);
    let report = bench.json();
    let figure = |key: &str| report["cases"][0][key].as_f64().unwrap();
    assert!((figure("rate") * figure("seconds") / 12e6 - 1.0).abs() < 1e-9);
    assert!(
        (figure("share_of_ceiling") * report["ceilings"]["copy"].as_f64().unwrap() / figure("rate") - 1.0).abs() < 1e-9
    );
    assert!(folder.text("chart.svg").contains(CASE));

    folder.write("saved.json", &bench.stdout);
    folder.run(&format!("bench {CASE} --baseline saved.json")).prints("against baseline");
}

#[test]
fn a_baseline_that_the_first_release_stored_is_still_used() {
    // That release's own output. A failure here is mended in the command, never in the file.
    const STORED: &str = include_str!("stored_baseline.json");
    let folder = Folder::new();
    folder.write("stored.json", STORED);
    let bench = folder.run(&format!("bench {CASE} --baseline stored.json --json"));

    let (case, stored) = (bench.json()["cases"][0].clone(), serde_json::from_str::<serde_json::Value>(STORED).unwrap());
    assert_eq!(case["baseline_seconds"], stored["cases"][0]["seconds"]);
    bench.exits(if case["regressed"] == true { 1 } else { 0 });
}

#[test]
fn only_a_slowdown_is_a_regression() {
    let folder = Folder::new();
    folder.write("fast.json", baseline(1e-12));
    let bench = folder.run(&format!("bench {CASE} --baseline fast.json")).exits(1).says("another device, Old");
    bench.prints("REGRESSED").prints(&format!("Regressed: {CASE}\n1 verified and timed, 0 failed, 1 regressed of 1"));
    // As Windows PowerShell saves redirected output.
    let utf16: Vec<u8> = format!("\u{feff}{}", baseline(100.0)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("slow.json", utf16);
    folder.run(&format!("bench {CASE} --baseline slow.json")).exits(0).prints("-100.0%");
}

#[test]
fn a_slowdown_within_the_baselines_spread_is_too_noisy_to_tell() {
    let folder = Folder::new();
    folder.write("noisy.json", baseline(1e-9).replace("}]", r#", "spread": 1e12}]"#));
    let report = folder.run(&format!("bench {CASE} --baseline noisy.json --json")).exits(0).json();
    assert_eq!([&report["cases"][0]["regressed"], &report["cases"][0]["too_noisy"]], [false, true]);
}

#[test]
fn an_unusable_baseline_or_plot_is_refused_before_timing() {
    let folder = Folder::new();
    folder.write("newer.json", baseline(1.0).replace(": 1, ", ": 2, "));
    folder.write("cut.json", &baseline(1.0)[..40]);
    folder.write("other.json", baseline(1.0));
    folder.run("bench --baseline newer.json").exits(2).says("needs a newer clkit");
    folder.run("bench --baseline cut.json").exits(2).says("cut.json is not the output");
    folder.run("bench fwht --baseline other.json").exits(2).says("none of these cases");
    folder.run("bench --plot chart.png").exits(2).says("must end in .svg");
}
