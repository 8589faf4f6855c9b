#include "egress/http_exchange.h"

#include "egress/http_body.h"
#include "egress/http_rewrite.h"

namespace odh::egress {
namespace {

using Kind = Failure::Kind;

/// A malformed body is the client's fault. After any other failure the server may still answer.
void stop_upload(Task<>& upload, const Stream& server) {
  try {
    upload.await_resume();
  } catch (const Failure&) {
    throw;
  } catch (const Error&) {
    server.end_writing();
  }
}

Task<HttpHead> final_response(Stream& client, const HttpHead& request, const HttpServer& server) {
  for (;;) {
    std::string text;
    try {
      text = co_await server.stream.read_through(kEndOfHead, kMaxHeadBytes);
    } catch (const Error& error) {
      // A server may close an idle connection just as we use it. Clients retry on a bare close.
      if (server.reused && server.stream.buffered().empty()) throw;
      throw Failure(Kind::unreachable, "no response from " + server.name + ": " + error.what());
    }
    HttpHead response = parse_response_head(text, request.method);
    server.vet(response);
    if (response.status >= 200 || response.status == 101) co_return response;
    co_await client.write(forwarded_response(response, true));
  }
}

}  // namespace

Task<bool> exchange(Relay& relay, Stream& client, const HttpHead& request, std::string head,
                    const HttpServer& server) {
  co_await server.stream.write(std::move(head));
  // Both at once: a server may answer before the body, or say "100 Continue" to ask for it.
  Task<> upload = move_body(relay, request, client, server.stream);
  Task<HttpHead> answer = final_response(client, request, server);
  co_await Either(upload, answer);
  if (upload.done() && !upload.succeeded()) stop_upload(upload, server.stream);
  const HttpHead response = co_await answer;

  if (response.status == 101) {
    if (!request.upgrade) throw Failure(Kind::unreachable, "the server switched protocols unasked");
    co_await upload;
    co_await client.write(forwarded_response(response, false));
    co_await relay.join(client, server.stream);
    co_return false;
  }
  const bool keep_alive = request.keep_alive && response.keep_alive && upload.succeeded();
  co_await client.write(forwarded_response(response, keep_alive));
  Task<> download = move_body(relay, response, server.stream, client);
  co_await download.finished();
  co_return keep_alive&& download.succeeded();
}

}  // namespace odh::egress
