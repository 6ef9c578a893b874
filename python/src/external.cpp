// Simulators and solvers written in Python, as models of the library.

#include <nanobind/stl/pair.h>

#include <algorithm>

#include "binding.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/games/registry.hpp"
#include "levelscope/play/external.hpp"

namespace levelscope::python {
namespace {

/// A reference that any thread may copy and drop without the GIL.
using SharedObject = std::shared_ptr<const nb::object>;

SharedObject share_object(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* owned) {
            const nb::gil_scoped_acquire acquire;
            delete owned;
          }};
}

nb::object get_helper(const char* name) { return nb::module_::import_("levelscope._external").attr(name); }

/// Turns an Exception of the user's code into an Error, which costs one level. KeyboardInterrupt passes.
template <typename Work>
auto call_user_code(const Work& work) {
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    throw Error(nb::cast<std::string>(get_helper("describe_exception")(error.value())));
  }
}

nb::object to_python_level(const Level& level, const Game& game) {
  return get_helper("wrap_level")(nb::cast(level, nb::rv_policy::copy),
                                  GamePtr(std::make_shared<const Game>(game)));
}

/// What the states of one level share. It holds the GIL, which is far quicker than taking it for each call;
/// the interpreter still lets other threads run.
struct Session {
  explicit Session(ActionNames& action_names) : names(action_names) {}

  nb::gil_scoped_acquire gil;
  ActionNames& names;
  nb::dict key_ids;  ///< Python compares the keys, so they are exact.
  std::unordered_map<Action, nb::object> action_objects;
  nb::str clone{"clone"}, actions{"actions"}, apply{"apply"}, status{"status"}, key{"key"},
      position{"position"}, estimate{"estimate"};
  bool has_position = false;
  bool has_estimate = false;
};

class PythonState final : public State {
 public:
  PythonState(std::shared_ptr<Session> session, nb::object object)
      : session_(std::move(session)), object_(std::move(object)) {}

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    nb::object copy = call_method(session_->clone);
    if (copy.is(object_) || copy.is_none()) fail("`clone` must return a new object");
    return std::make_unique<PythonState>(session_, std::move(copy));
  }

  [[nodiscard]] GameStatus get_status() const override {
    const nb::object status = call_method(session_->status);
    const std::string_view word = nb::isinstance<nb::str>(status) ? nb::borrow<nb::str>(status).c_str() : "";
    if (word == "running") return GameStatus::running;
    if (word == "won" || word == "win") return GameStatus::won;
    if (word == "lost" || word == "lose") return GameStatus::lost;
    fail("`status` returned {}, expected 'running', 'won' or 'lost'", nb::repr(status).c_str());
  }

  void list_legal_actions(std::vector<Action>& actions) const override {
    actions.clear();
    call_user_code([&] {
      for (const nb::handle item : call_method(session_->actions)) {
        const nb::str name(item);
        actions.push_back(session_->names.intern_name(name.c_str()));
        const auto [known, is_new] = session_->action_objects.try_emplace(actions.back(), nb::borrow(item));
        if (!is_new && !known->second.equal(item))
          fail("unequal actions have the name {}; give each its own `str`", name.c_str());
      }
    });
  }

  /// An immutable state returns its successor.
  void apply_action(Action action) override {
    nb::object result =
        call_user_code([&] { return object_.attr(session_->apply)(session_->action_objects.at(action)); });
    if (result.type().is(object_.type())) object_ = std::move(result);
  }

  void append_key(std::string& key) const override {
    const nb::object value = call_method(session_->key);
    if (value.is_none()) fail("`key` returned None");
    const nb::int_ next_id(session_->key_ids.size());
    const auto id = nb::cast<std::size_t>(
        call_user_code([&] { return session_->key_ids.attr("setdefault")(value, next_id); }));
    key += std::to_string(id);
  }

  [[nodiscard]] double estimate_cost_to_goal() const override {
    return session_->has_estimate ? cast_result<double>(session_->estimate, "a number") : 0;
  }

  [[nodiscard]] Point get_position() const override {
    if (!session_->has_position) return {NAN, NAN};
    const auto [column, row] = cast_result<std::pair<float, float>>(session_->position, "(column, row)");
    return {column + 0.5F, row + 0.5F};
  }

 private:
  /// An attribute or a property serves as well as a method.
  [[nodiscard]] nb::object call_method(const nb::str& name) const {
    return call_user_code([&] {
      nb::object member = object_.attr(name);
      return PyCallable_Check(member.ptr()) != 0 ? member() : member;
    });
  }

  template <typename Value>
  Value cast_result(const nb::str& name, std::string_view expected) const {
    const nb::object result = call_method(name);
    Value value{};
    if (!nb::try_cast(result, value))
      fail("`{}` returned {}, expected {}", name.c_str(), nb::repr(result).c_str(), expected);
    return value;
  }

  std::shared_ptr<Session> session_;
  nb::object object_;
};

GameModelPtr create_python_simulator(const nb::object& factory) {
  const auto create_state = [shared = share_object(factory)](const Level& level, const Game& game,
                                                             ActionNames& names) {
    const auto session = std::make_shared<Session>(names);
    nb::object object = call_user_code([&] { return (*shared)(to_python_level(level, game)); });
    session->has_position = nb::hasattr(object, session->position);
    session->has_estimate = nb::hasattr(object, session->estimate);
    return std::make_unique<PythonState>(session, std::move(object));
  };
  return create_simulator_model(nb::cast<std::string>(get_helper("get_callable_name")("simulator", factory)),
                                create_state);
}

GameModelPtr create_python_solver(const nb::object& function) {
  const auto get_reply = [shared = share_object(function)](const Level& level, const Game& game,
                                                           const SolveRequest&) {
    const nb::gil_scoped_acquire acquire;
    return call_user_code([&] {
      return nb::cast<std::string>(get_helper("encode_reply")((*shared)(to_python_level(level, game))));
    });
  };
  return create_function_model(nb::cast<std::string>(get_helper("get_callable_name")("solver", function)),
                               get_reply);
}

}  // namespace

void read_external_model(Call& call, PlayOptions& options) {
  if (const nb::object factory = call.take("simulator"); !factory.is_none())
    set_external_model(options, create_python_simulator(factory));
  if (const nb::object function = call.take("solver"); !function.is_none())
    set_external_model(options, create_python_solver(function));
  if (const nb::object command = call.take("solver_command"); !command.is_none())
    set_parameter(list_parameters(options), "play", "solver_command",
                  nb::cast<std::string>(get_helper("join_command")(command)));
  if (const nb::object source = call.take("verdicts"); !source.is_none()) {
    std::filesystem::path path = "verdicts";
    std::ignore = nb::try_cast(source, path);
    set_external_model(options, create_table_model(call.table(source), path.string()));
  }
}

}  // namespace levelscope::python
