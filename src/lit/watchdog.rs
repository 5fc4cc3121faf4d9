//! Makes sure that no command outlives its time limit, or us.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Leads the process group that commands join, and kills the group when its input closes.
///
/// Its input also closes if we are interrupted or killed, so no signal handler is needed.
#[derive(Default)]
pub struct Watchdog {
    leader: Option<Child>,
}

impl Watchdog {
    /// The group for a new command to join.
    pub(crate) fn group(&mut self) -> io::Result<i32> {
        if let Some(leader) = &mut self.leader
            && leader.try_wait()?.is_none()
        {
            return Ok(leader.id() as i32);
        }
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let leader = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(self.leader.insert(leader).id() as i32)
    }

    /// Kills the commands, and all that they started.
    pub(crate) fn kill_all(&mut self) {
        if let Some(mut leader) = self.leader.take() {
            // Waiting closes its input first. It fails only if the leader is gone already.
            let _ = leader.wait();
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.kill_all();
    }
}
