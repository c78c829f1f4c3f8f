//! `tiebreak completions` and `tiebreak man`, both made from the options themselves.

use std::io::{self, Write};

use clap_complete::Shell;
use clap_mangen::Man;
use tiebreak_console::Failure;
use tiebreak_console::destination::write_to;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Print completions for a shell
    #[command(
        before_help = "Example:\n  tiebreak completions bash > ~/.local/share/bash-completion/completions/tiebreak"
    )]
    Completions {
        /// The shell
        shell: Shell,
    },

    /// Print the man page
    #[command(before_help = "Example:\n  tiebreak man > ~/.local/share/man/man1/tiebreak.1")]
    Man,
}

impl Command {
    pub(super) fn run(self, whole: clap::Command) -> Result<(), Failure> {
        // Completions would offer hidden subcommands too.
        let listed = whole.get_subcommands().filter(|command| !command.is_hide_set());
        let mut tiebreak = clap::Command::new("tiebreak")
            .version(env!("CARGO_PKG_VERSION"))
            .about(whole.get_about().cloned().unwrap_or_default())
            .after_help(whole.get_after_help().cloned().unwrap_or_default())
            .subcommands(listed.cloned());
        tiebreak.build();
        write_to(None, |out| {
            // clap_complete panics when a write fails, so the text is made in memory.
            let mut text = Vec::new();
            match self {
                Self::Completions { shell } => {
                    clap_complete::generate(shell, &mut tiebreak, "tiebreak", &mut text)
                }
                Self::Man => man_page(&tiebreak, &mut text)?,
            }
            out.write_all(&text)
        })
    }
}

/// One page with a section for each subcommand, so that there is one file to install.
fn man_page(tiebreak: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let whole = Man::new(tiebreak.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    for command in tiebreak.get_subcommands().filter(|command| command.get_name() != "help") {
        let (part, mut text) = (Man::new(command.clone()), Vec::new());
        part.render_synopsis_section(&mut text)?;
        part.render_description_section(&mut text)?;
        part.render_options_section(&mut text)?;
        writeln!(page, ".SH \"TIEBREAK {}\"", command.get_name().to_uppercase())?;
        page.extend(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").bytes());
    }
    whole.render_extra_section(page)
}
