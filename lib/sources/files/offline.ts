// The environment of the programs that render. It takes the network away from them, whatever their input says.
import { devNull } from 'node:os';

// No port has this number, so a request for this proxy fails before any name is looked up.
const NO_SUCH_PORT = 65536;
const NO_SUCH_PROXY = `http://offline.invalid:${NO_SUCH_PORT}`;

// What would give a program a cluster, exempt a host, or point Git at the repository of a hook that runs us.
const DROPPED =
  /^(HELM_KUBE|KUBERNETES_|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|SHALLOW_FILE)$)/;

/** The user's own, with logins and proxies, and with no way to ask a question. */
export const unattendedEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !DROPPED.test(name))),
  KUBECONFIG: devNull,
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
});

export const offlineEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(unattendedEnvironment()).filter(([name]) => !/_proxy$/i.test(name))),
  HTTP_PROXY: NO_SUCH_PROXY,
  HTTPS_PROXY: NO_SUCH_PROXY,
  // Go goes past a proxy to reach loopback. Under CGI, which this variable announces, it refuses plain HTTP before that.
  REQUEST_METHOD: 'GET',
  // Git has no transport of this name, and may use no other.
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_NO_LAZY_FETCH: '1',
  // A plugin can add a protocol of its own to Helm.
  HELM_PLUGINS: devNull,
});

const REFUSED = new RegExp(
  `${NO_SUCH_PORT}: invalid port|in CGI environment|transport '\\w+' not allowed|lazy fetching disabled`,
);

/** Whether a program's message says that it failed for lack of the network. */
export const wantedNetwork = (message: string): boolean => REFUSED.test(message);
