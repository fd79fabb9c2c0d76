use crate::support::Folder;

#[test]
fn each_shell_gets_a_script_that_knows_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Folder::new().run(&format!("completions {shell}")).exits(0).prints("completions");
    }
}
