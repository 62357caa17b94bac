//! Opens the sockets that clients connect to.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use mio::net::TcpListener;
use socket2::{Domain, Socket, Type};

/// With std's 128, a crowd that arrives at once waits a second to try again.
const BACKLOG: i32 = 4096;

pub fn listen(address: Option<IpAddr>, port: u16) -> Result<Vec<TcpListener>, String> {
    let wanted = SocketAddr::new(address.unwrap_or(Ipv4Addr::LOCALHOST.into()), port);
    let (bound, first) = bind(wanted)
        .and_then(|listener| Ok((listener.local_addr()?, listener)))
        .map_err(|error| format!("cannot listen on {wanted}: {error}"))?;
    // Some clients take `localhost` for this, but not every machine has it.
    let second = address.is_none().then(|| bind((Ipv6Addr::LOCALHOST, bound.port()).into()).ok());
    crate::log(&format!("Listening on {bound}"));
    Ok([first].into_iter().chain(second.flatten()).collect())
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this would let a second server take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(TcpListener::from_std(socket.into()))
}
