#include "jobs/pages.hpp"

#include <oneapi/tbb/flow_graph.h>

#include "jobs/own_threads.hpp"
#include "jobs/page_stages.hpp"

namespace pixkiln::jobs {
namespace {

// A page waits for a driver several times, and the others fill those gaps. More would only take memory, and
// cores: NVIDIA's driver spins while it waits.
constexpr std::size_t pages_on_driver = 4;

// A free thread takes the stage with the highest priority: pages that are under way come before new ones.
enum Priority : tbb::flow::node_priority_t { compressing = 1, feeding_the_device, making_room };

// A page that waits for a stage holds no thread, so the cores go on decoding.
void run_stages(PageStages& stages) {
  namespace flow = tbb::flow;
  using Stage = flow::function_node<PagePtr, PagePtr>;
  const auto calling = [&](void (PageStages::*stage)(Page&)) {
    return [&stages, stage](const PagePtr& page) {
      (stages.*stage)(*page);
      return page;
    };
  };
  const std::size_t cores = tbb::this_task_arena::max_concurrency();
  flow::graph graph;
  Stage decode(graph, cores, calling(&PageStages::decode));
  Stage process_on_driver(graph, pages_on_driver, calling(&PageStages::process), feeding_the_device);
  // A page on each core. Cores that have none take strips of the others'.
  Stage process_natively(graph, cores, calling(&PageStages::process), feeding_the_device);
  Stage await_driver(
      graph, flow::serial,
      [&](const PagePtr& page) {
        stages.await_driver(*page);
        (stages.works_natively() ? process_natively : process_on_driver).try_put(page);
        return page;
      },
      feeding_the_device);
  Stage compress(graph, cores, calling(&PageStages::compress), compressing);
  flow::sequencer_node<PagePtr> in_order(graph, [](const PagePtr& page) { return page->turn; });
  Stage write(graph, flow::serial, calling(&PageStages::write), making_room);
  Stage admit(
      graph, flow::serial,
      [&](const PagePtr&) {
        while (const PagePtr page = stages.next(cores)) decode.try_put(page);
        return PagePtr();
      },
      making_room);
  flow::make_edge(decode, await_driver);
  flow::make_edge(process_on_driver, compress);
  flow::make_edge(process_natively, compress);
  flow::make_edge(compress, in_order);
  flow::make_edge(in_order, write);
  flow::make_edge(decode, admit);
  flow::make_edge(write, admit);
  admit.try_put(nullptr);
  graph.wait_for_all();
}

void run_stages_in_turn(PageStages& stages) {
  while (const PagePtr page = stages.next(1)) {
    stages.decode(*page);
    stages.await_driver(*page);
    stages.process(*page);
    stages.compress(*page);
    stages.write(*page);
  }
}

}  // namespace

void check_names(const Document& document) {
  JobFiles files;
  for (const std::filesystem::path& input : document.inputs) {
    check_readable(input);
    files.protect(input);
  }
  files.add_result(document.output);
}

JobReport process_pages(const std::vector<Document>& documents, const PageWork& work, const Context& context,
                        const JobControl& control) {
  PageStages stages(documents, work, context, control);
  on_own_threads([&] { works_alone() ? run_stages_in_turn(stages) : run_stages(stages); });
  return stages.report();
}

}  // namespace pixkiln::jobs
