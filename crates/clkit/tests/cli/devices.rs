use crate::support::Folder;

#[test]
fn the_report_and_its_json_agree() {
    let folder = Folder::new();
    let (text, listing) = (folder.run("devices").exits(0).prints("(selected)"), folder.run("devices --json").json());
    for (index, device) in listing["devices"].as_array().unwrap().iter().enumerate() {
        assert_eq!(device["index"], index);
        let line = text.stdout.lines().nth(index).unwrap();
        assert!(line.starts_with(&format!("{index}: {} (", device["name"].as_str().unwrap())), "{line}");
        assert!(["gpu", "cpu", "other"].contains(&device["kind"].as_str().unwrap()));
        assert!(
            device["max_work_group_size"].as_u64() >= Some(1) && device["preferred_vector_widths"]["float"].is_u64()
        );
        for key in ["name", "platform", "driver_version"] {
            assert!(text.stdout.contains(device[key].as_str().unwrap()), "{key}");
        }
    }
}
