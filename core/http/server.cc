#include "http/server.h"

#include <Poco/Net/ServerSocketImpl.h>
#include <Poco/Net/StreamSocketImpl.h>
#include <Poco/Net/TCPServer.h>
#include <Poco/ThreadPool.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "http/connection.h"

// Poco's TCPServer runs the threads and Poco parses the messages, but its HTTPServer is not used:
// that bounds neither the size nor the time of a request, and reads an unread body as a request.
namespace odh::http {
namespace {

namespace Net = Poco::Net;

constexpr int kMaxThreads = 256;
constexpr int kMaxQueued = 1024;

/// Stands in for Poco's listener, whose descriptors are not close-on-exec, which watches one
/// address, and which notices a stop only at its next timeout.
class Acceptor : public Net::ServerSocketImpl {
 public:
  Acceptor(Loopback loopback, int stop_fd) : loopback_(std::move(loopback)), stop_fd_(stop_fd) {}

  Net::SocketAddress address() override { return {"127.0.0.1", loopback_.port}; }

  bool poll(const Poco::Timespan&, int) override {
    std::vector<pollfd> watched = {{stop_fd_, POLLIN, 0}};
    for (const Fd& listener : loopback_.listeners) watched.push_back({listener.get(), POLLIN, 0});
    if (::poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents) return false;
    for (std::size_t tried = 0; tried < loopback_.listeners.size(); ++tried) {
      const Fd& listener = loopback_.listeners[turn_++ % loopback_.listeners.size()];
      accepted_.reset(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (accepted_) return true;
      if (errno != EAGAIN) ::usleep(10'000);  // Out of descriptors: do not spin.
    }
    return false;
  }

  Net::SocketImpl* acceptConnection(Net::SocketAddress&) override {
    return new Net::StreamSocketImpl(accepted_.release());
  }

 private:
  Loopback loopback_;
  int stop_fd_;
  std::size_t turn_ = 0;
  Fd accepted_;
};

struct AcceptorSocket : Net::ServerSocket {
  explicit AcceptorSocket(Acceptor* owned) : Net::ServerSocket(owned, true) {}
};

class Worker : public Net::TCPServerConnection {
 public:
  Worker(const Net::StreamSocket& socket, const Service& service)
      : TCPServerConnection(socket), service_(service) {}

  /// Poco catches what escapes, and closes the socket.
  void run() override {
    serve_connection(socket().impl()->sockfd(), socket().peerAddress().port(), service_);
  }

 private:
  const Service& service_;
};

class WorkerFactory : public Net::TCPServerConnectionFactory {
 public:
  explicit WorkerFactory(const Service& service) : service_(service) {}

  Net::TCPServerConnection* createConnection(const Net::StreamSocket& socket) override {
    return new Worker(socket, service_);
  }

 private:
  const Service& service_;
};

Net::TCPServerParams::Ptr limits() {
  Net::TCPServerParams::Ptr params = new Net::TCPServerParams;
  params->setMaxThreads(kMaxThreads);
  params->setMaxQueued(kMaxQueued);
  return params;
}

}  // namespace

struct Server::State {
  State(Loopback loopback, Handler handler, Fields common_headers)
      : service{std::move(handler), std::move(common_headers), stop.read.get()},
        server(new WorkerFactory(service), threads,
               AcceptorSocket(new Acceptor(std::move(loopback), stop.read.get())), limits()) {}

  Pipe stop = make_pipe();
  Service service;
  Poco::ThreadPool threads{1, kMaxThreads};
  Net::TCPServer server;
};

Server::Server(Loopback loopback, Handler handler, Fields common_headers)
    : state_(std::make_unique<State>(std::move(loopback), std::move(handler),
                                     std::move(common_headers))) {
  state_->server.start();
}

Server::~Server() {
  state_->stop.write.reset();
  state_->server.stop();
  state_->threads.joinAll();
}

}  // namespace odh::http
