//! Lets clap read LLVM's spelling of options: `-name` for `--name`, and `=true` or `=0` on a flag.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, ArgAction, Args, Command};

use crate::passes::PASSES;

/// `words` lacks the program's name.
pub fn parse<T: Args>(command: Command, words: Vec<OsString>) -> Result<T, clap::Error> {
    let mut command = T::augment_args(command).no_binary_name(true).args_override_self(true);
    command.build();
    let words = respell(&command, words);
    T::from_arg_matches_mut(&mut command.try_get_matches_from_mut(words).map_err(suggest_pipeline)?)
}

/// Old reports name each pass as a flag of its own.
fn suggest_pipeline(mut error: clap::Error) -> clap::Error {
    let word = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if let Some(pass) = PASSES.iter().find(|pass| word.strip_prefix("--") == Some(pass.name)) {
        let tip = format!("passes are named in a pipeline: '-passes={}'", pass.name);
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// The options in the value of an environment variable, and then `words`.
pub fn after_options_in(value: Option<OsString>, words: Vec<OsString>) -> Vec<OsString> {
    let value = value.unwrap_or_default();
    shlex::Shlex::new(&value.to_string_lossy()).map(OsString::from).chain(words).collect()
}

fn respell(command: &Command, words: Vec<OsString>) -> Vec<OsString> {
    let ends_at_positional = command.get_positionals().any(Arg::is_trailing_var_arg_set);
    let (mut respelled, mut words) = (Vec::new(), words.into_iter());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let option = text.strip_prefix("--").or_else(|| text.strip_prefix('-')).unwrap_or_default();
        if option.is_empty() {
            let is_last = text == "--" || ends_at_positional;
            respelled.push(word);
            if is_last {
                break;
            }
            continue;
        }
        let (name, value) =
            option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        let known = command.get_arguments().find(|arg| is_named(arg, name));
        let is_short = name.len() == 1 || (known.is_none() && is_short_cluster(command, name));
        let dashes = if is_short { "-" } else { "--" };
        let is_flag = known.is_some_and(|arg| matches!(arg.get_action(), ArgAction::SetTrue));
        match value {
            Some("true" | "1") if is_flag => respelled.push(format!("{dashes}{name}").into()),
            Some("false" | "0") if is_flag => {}
            _ if word.to_str().is_some() => respelled.push(format!("{dashes}{option}").into()),
            // A value that is not UTF-8 cannot be cut, but a dash can be put before it.
            _ if is_short || text.starts_with("--") => respelled.push(word.clone()),
            _ => respelled.push(OsString::from_iter(["-".as_ref(), word.as_os_str()])),
        }
        if value.is_none() && known.is_some_and(takes_next_word) {
            respelled.extend(words.next());
        }
    }
    respelled.extend(words);
    respelled
}

fn is_named(arg: &Arg, name: &str) -> bool {
    arg.get_long() == Some(name)
        || arg.get_short().is_some_and(|letter| name.chars().eq([letter]))
        || arg.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
}

fn takes_next_word(arg: &Arg) -> bool {
    arg.get_action().takes_values() && !arg.is_require_equals_set()
}

/// `-j4`, `-O2`, `-DNAME` or `-vv`. Any other word is a long option, so a slip gets a suggestion.
fn is_short_cluster(command: &Command, name: &str) -> bool {
    let short = |letter| command.get_arguments().find(|arg| arg.get_short() == Some(letter));
    let mut letters = name.chars();
    let Some(first) = letters.next() else { return false };
    let has_value = first.is_ascii_uppercase() || letters.all(|letter| letter.is_ascii_digit());
    let is_switch = |arg: &Arg| !arg.get_action().takes_values();
    first.is_ascii_digit()
        || (has_value && short(first).is_some_and(|arg| !is_switch(arg)))
        || name.chars().all(|letter| short(letter).is_some_and(is_switch))
}
