//! The files that `clkit apsp` writes.

use std::process::Command;

use cl_npy::Dtype;

use crate::support::Folder;

const INF: f64 = f64::INFINITY;

fn with_links(links: &str) -> Folder {
    let folder = Folder::new();
    folder.write("links.csv", links);
    folder
}

fn chain() -> Folder {
    with_links("b,a,2\na,c,3\n")
}

#[test]
fn distances_predecessors_and_labels_follow_scipy_and_first_appearance() {
    let folder = chain();
    folder.run("apsp links.csv -o d.npy --predecessors p.npy --labels names.txt").exits(0);
    let (distances, predecessors) = (folder.npy("d.npy"), folder.npy("p.npy"));
    assert_eq!((distances.dtype(), distances.shape(), predecessors.dtype()), (Dtype::F64, &[3, 3][..], Dtype::I32));
    assert_eq!(distances.values::<f64>(), [0.0, 2.0, 5.0, INF, 0.0, 3.0, INF, INF, 0.0]);
    assert_eq!(predecessors.values::<i32>(), [-9999, 0, 1, -9999, -9999, 1, -9999, -9999, -9999]);
    assert_eq!(folder.text("names.txt"), "b\na\nc\n");
}

#[test]
fn dtype_sets_the_type_that_is_written() {
    let folder = chain();
    folder.run("apsp links.csv -o d.npy --dtype u16 --from a").exits(0);
    let row = folder.npy("d.npy");
    assert_eq!((row.dtype(), row.shape(), row.values()), (Dtype::U16, &[1, 3][..], &[u16::MAX, 0, 3][..]));
}

#[test]
fn a_distance_that_f64_would_round_is_refused() {
    let folder = with_links("a,b,9007199254740992\nb,c,1\n");
    folder.write("d.npy", "old");
    folder.run("apsp links.csv --labels names.txt -o d.npy").exits(2).says("--dtype i64");
    assert_eq!((folder.text("d.npy").as_str(), folder.path("names.txt").exists()), ("old", false));
    folder.run("apsp links.csv -o d.npy --dtype i64").exits(0);
    assert_eq!(folder.npy("d.npy").values::<i64>()[2], (1 << 53) + 1);
}

#[test]
fn csv_is_square_or_long_and_covers_the_chosen_nodes() {
    let folder = chain();
    folder.run("apsp links.csv -o d.csv").exits(0);
    assert_eq!(folder.text("d.csv"), ",b,a,c\nb,0,2,5\na,inf,0,3\nc,inf,inf,0\n");
    folder.write("ends.txt", "\u{FEFF}c\r\n\r\nb \r\n");
    let run =
        folder.run("apsp links.csv -o - --long --from a --from b --to-file ends.txt").exits(0).says("reachable pairs");
    assert_eq!(run.stdout, "origin,destination,cost\na,c,3\na,b,inf\nb,c,5\nb,b,0\n");
}

#[test]
fn names_stay_text_in_csv_and_svg() {
    let folder = with_links("=1+1,\"Quay, \"\"Old\"\"\",1\n@x,<b>&,1\n=1+1,-2,1\n");
    folder.run("apsp links.csv -o d.csv --plot d.svg --labels names.csv").exits(0);
    assert_eq!(folder.text("names.csv"), "'=1+1\n\"Quay, \"\"Old\"\"\"\n'@x\n<b>&\n-2\n");
    assert!(folder.text("d.csv").starts_with(",'=1+1,\"Quay, \"\"Old\"\"\",'@x,<b>&,-2\n'=1+1,0,1,"));
    assert!(folder.text("d.svg").contains(">&lt;b&gt;&amp;</text>"));
}

#[test]
fn large_tables_keep_their_order_and_the_heat_map_stays_small() {
    const NODES: usize = 1500;
    let folder = with_links(&(1..NODES).map(|node| format!("{},{node},1\n", node - 1)).collect::<String>());
    folder.run("apsp links.csv --undirected -o d.npy --plot d.svg").exits(0);
    let expected = (0..NODES * NODES).map(|cell| (cell / NODES).abs_diff(cell % NODES) as f64);
    assert!(folder.npy("d.npy").values::<f64>().iter().copied().eq(expected));
    assert!(folder.text("d.svg").len() < 100_000);
}

#[test]
fn the_heat_map_darkens_with_distance_and_marks_unreachable_pairs() {
    let folder = chain();
    folder.run("apsp links.csv --plot d.png").exits(0);
    let mut decoder = png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path("d.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let side = reader.next_frame(&mut pixels).unwrap().width as usize;
    let cell = |row: usize, column: usize| pixels.as_chunks::<3>().0[(row * side + column) * side / 3];
    let green = |row, column| cell(row, column)[1];
    assert!(green(0, 0) > green(0, 1) && green(0, 1) > green(1, 2) && green(1, 2) > green(0, 2));
    assert_eq!(cell(1, 0), cell(2, 1));
    assert!([cell(0, 0), cell(0, 1), cell(1, 2), cell(0, 2)].iter().all(|&colour| colour != cell(1, 0)));
}

#[test]
fn outputs_that_cannot_work_are_refused_before_the_graph_is_read() {
    let folder = Folder::new();
    folder.run("apsp absent.csv -o no/such/folder.npy").exits(2).says("cannot write no/such/folder.npy");
    folder.run("apsp absent.csv -o d.xlsx").exits(2).says("must end in .npy or .csv");
    folder.run("apsp absent.csv -o d.npy --predecessors ./d.npy").exits(2).says("two outputs");
    folder.run("apsp absent.csv -o - --json").exits(2).says("cannot share standard output");
    folder.run("apsp absent.csv --statistics s.npy").exits(2).says("must end in .csv");
    folder.run("apsp absent.csv --predecessors p.txt").exits(2).says("must end in .npy");
    folder.run("apsp absent.csv --labels names.npy").exits(2).says("must end in .txt");
    folder.run("apsp - --from-file -").exits(2).says("only one file can come from standard input");
}

#[test]
fn a_closed_pipe_is_quiet_and_the_other_outputs_are_still_written() {
    let folder = chain();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_clkit"));
    command.current_dir(folder.path("")).args(["apsp", "links.csv", "-o", "-", "--labels", "names.txt"]);
    let output = command.stdout(writer).output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
    assert_eq!(folder.text("names.txt"), "b\na\nc\n");
}
