// The first start: makes the first admin, and asks what the site is for.
import { Globe, GraduationCap, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import { Door } from '../account/door.tsx';
import { useFragment } from '../account/fragment.ts';
import { NewPasswordField } from '../account/new-password.tsx';
import { signInBy } from '../account/session.ts';
import { checkChosenName, checkLine, checkNewPassword } from '../api/checks.ts';
import { blame } from '../api/refusal.ts';
import type { Api } from '../api/types.ts';
import { t } from '../language/translate.ts';
import { navigate } from '../shell/location.ts';
import { refreshSite } from '../shell/site.ts';
import { Button, Form, Problem, Segments, TextField } from '../ui/controls.tsx';
import { useDraft } from '../ui/draft.ts';
import { useAttempt } from '../ui/lifetime.ts';

const KINDS = { club: Users, school: GraduationCap, public: Globe };

function kindOption(kind: Api['SiteKind']): VNode {
  const Icon = KINDS[kind];
  return (
    <>
      <Icon size={24} />
      <span>
        {t(`console.kind-${kind}`)} <small>{t(`console.kind-${kind}-note`)}</small>
      </span>
    </>
  );
}

export function SetupPage(): VNode {
  const token = useFragment();
  const [draft, bind] = useDraft({ site_name: '', kind: 'club' as Api['SiteKind'], name: '', password: '' });
  const attempt = useAttempt('site_name', 'name', 'password');
  const setUp = async (): Promise<void> => {
    const body: Api['SetupRequest'] = {
      token,
      kind: draft.kind,
      site_name: checkLine('site_name', draft.site_name, 0, 60) || undefined,
      name: checkChosenName('name', draft.name),
      password: checkNewPassword('password', draft.password),
    };
    await signInBy('/setup', body)
      .catch(blame('name', 'name_taken', 'screened'))
      .catch(blame('password', 'common_password', 'wrong_login', 'wrong_password'));
    await refreshSite();
    navigate('/console', 'replace');
  };
  if (!token) {
    return (
      <Door title={t('console.setup')}>
        <p>{t('console.setup-link')}</p>
      </Door>
    );
  }
  return (
    <Door title={t('console.setup')}>
      <Form class="stack setup" onSubmit={() => attempt.run(setUp)}>
        <TextField
          label={t('admin.site-name')}
          placeholder={t('console.site-name-example')}
          {...bind('site_name')}
          problem={attempt.at.site_name}
        />
        <Segments
          label={t('console.kind')}
          options={{ club: kindOption('club'), school: kindOption('school'), public: kindOption('public') }}
          {...bind('kind')}
        />
        <small>{t('console.kind-note')}</small>
        <TextField
          label={t('console.admin-name')}
          note={t('console.admin-name-note')}
          autocomplete="username"
          {...bind('name')}
          problem={attempt.at.name}
        />
        <NewPasswordField {...bind('password')} problem={attempt.at.password} />
        <Problem text={attempt.problem} />
        <Button label={t('console.finish-setup')} look="primary" disabled={attempt.busy} />
      </Form>
    </Door>
  );
}
