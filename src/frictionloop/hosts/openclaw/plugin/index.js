// Hands each event to frictionloop's hook and returns its answer. Every decision is made there.
// `fl init --host openclaw` writes this folder, with command.js.
import command from "./command.js";

const HOOKS = [
  "message_received",
  "before_prompt_build",
  "before_tool_call",
  "after_tool_call",
  "before_agent_finalize",
  "agent_end",
  "session_end",
];
// OpenClaw blocks a tool whose hook throws or takes 15 s, so we catch everything and give up well before that.
const TIMEOUT_MS = 8000;

// A history can be megabytes long. The end of it is enough, without tool output or attachments.
function trimmed(event) {
  const messages = event?.messages?.slice(-60).map(({ role, content, stopReason, __openclaw }) => {
    const parts = Array.isArray(content) ? content.map(({ type, text }) => ({ type, text })) : content;
    return { role, stopReason, __openclaw, content: role === "toolResult" ? "" : parts };
  });
  return { ...event, messages };
}

async function ask(api, hook, event, ctx) {
  try {
    const input = JSON.stringify({
      hook,
      event: trimmed(event),
      ctx,
      workspace: ctx?.agentId && api.runtime.agent?.resolveAgentWorkspaceDir?.(api.config, ctx.agentId),
      settings: { ...api.config?.plugins?.entries?.["friction-guard"]?.config, ...api.pluginConfig },
      owners: api.config?.commands?.ownerAllowFrom,
    });
    const { stdout } = await api.runtime.system.runCommandWithTimeout(command, { input, timeoutMs: TIMEOUT_MS });
    return JSON.parse(stdout.trim() || "{}") ?? {};
  } catch (error) {
    // The error's message may quote the conversation, so only its kind is logged.
    api.logger?.warn?.(`frictionloop: ${hook} failed (${error?.code ?? error?.name}). Run \`fl doctor\`.`);
    return {};
  }
}

// Text for the model that no hook's result can carry, by tool call, until that call's own result passes by.
// The gateway loads this file more than once, so the copies share one map.
const held = (globalThis[Symbol.for("frictionloop.held")] ??= new Map());

export default {
  id: "frictionloop",
  register(api) {
    for (const hook of HOOKS) {
      api.on(hook, async (event, ctx) => {
        const { appendToResult, ...result } = await ask(api, hook, event, ctx);
        if (appendToResult) held.set(event.toolCallId, appendToResult);
        return Object.keys(result).length ? result : undefined;
      });
    }
    api.registerAgentToolResultMiddleware?.(
      ({ toolCallId, result }) => {
        const text = held.get(toolCallId);
        if (!held.delete(toolCallId)) return undefined;
        return { result: { ...result, content: [...(result?.content ?? []), { type: "text", text }] } };
      },
      { runtimes: ["openclaw"] },
    );
  },
};
